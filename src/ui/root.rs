//! The one component that holds state. The page and the element each give it a model of their own.

use super::browser;
use crate::view::state::Timer;
use gloo_timers::callback::Timeout;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use yew::prelude::*;

pub trait Model: Sized + 'static {
    type Action: 'static;

    /// `now` is in milliseconds, on the clock that animations use.
    fn reduce(&mut self, action: Self::Action, now: f64, store: &Store<Self>);
    /// The action that is due if nothing else happens first.
    fn timer(&self) -> Option<Timer<Self::Action>>;
    fn view(&self, on_action: &Callback<Self::Action>) -> Html;
}

/// A model, and the way to send it actions from anywhere.
pub struct Store<M: Model>(Rc<Shared<M>>);

struct Shared<M: Model> {
    model: RefCell<M>,
    waiting: RefCell<VecDeque<M::Action>>,
    timer: RefCell<Option<Timeout>>,
    /// Set while the root component exists.
    redraw: RefCell<Option<Callback<()>>>,
}

impl<M: Model> Store<M> {
    pub fn new(model: M) -> Self {
        Self(Rc::new(Shared {
            model: RefCell::new(model),
            waiting: RefCell::default(),
            timer: RefCell::default(),
            redraw: RefCell::default(),
        }))
    }

    pub fn mount(&self, element: web_sys::Element) -> AppHandle<Root<M>> {
        let props = RootProps {
            store: self.clone(),
        };
        yew::Renderer::with_root_and_props(element, props).render()
    }

    /// Yew runs destructions before creations, so a root that is yet to be created is waited for.
    pub fn unmount(self, app: AppHandle<Root<M>>) {
        if self.0.redraw.borrow().is_some() {
            app.destroy();
        } else {
            Timeout::new(0, move || self.unmount(app)).forget();
        }
    }

    pub fn read<T>(&self, read: impl FnOnce(&M) -> T) -> T {
        read(&self.0.model.borrow())
    }

    /// Actions are reduced in the order in which they are sent, even one sent while another is at work.
    pub fn send(&self, action: M::Action) {
        self.0.waiting.borrow_mut().push_back(action);
        self.reduce_waiting();
    }

    fn reduce_waiting(&self) {
        let Ok(mut model) = self.0.model.try_borrow_mut() else {
            let store = self.clone();
            return wasm_bindgen_futures::spawn_local(async move { store.reduce_waiting() });
        };
        while let Some(action) = self.next_waiting() {
            model.reduce(action, browser::now(), self);
        }
        *self.0.timer.borrow_mut() = model.timer().map(|timer| self.start(timer));
        drop(model);

        let redraw = self.0.redraw.borrow().clone();
        if let Some(redraw) = redraw {
            redraw.emit(());
        }
    }

    fn next_waiting(&self) -> Option<M::Action> {
        self.0.waiting.borrow_mut().pop_front()
    }

    fn start(&self, timer: Timer<M::Action>) -> Timeout {
        let shared = Rc::downgrade(&self.0);
        Timeout::new(timer.delay as u32, move || {
            if let Some(shared) = shared.upgrade() {
                Self(shared).send(timer.action);
            }
        })
    }
}

impl<M: Model> Clone for Store<M> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

#[derive(Properties)]
pub struct RootProps<M: Model> {
    store: Store<M>,
}

impl<M: Model> PartialEq for RootProps<M> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.store.0, &other.store.0)
    }
}

pub struct Root<M: Model> {
    /// Made once, so that components whose data has not changed are not drawn again.
    on_action: Callback<M::Action>,
}

impl<M: Model> Component for Root<M> {
    type Message = ();
    type Properties = RootProps<M>;

    fn create(context: &Context<Self>) -> Self {
        let store = context.props().store.clone();
        *store.0.redraw.borrow_mut() = Some(context.link().callback(|()| ()));
        Self {
            on_action: Callback::from(move |action| store.send(action)),
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        context
            .props()
            .store
            .read(|model| model.view(&self.on_action))
    }

    fn destroy(&mut self, context: &Context<Self>) {
        let shared = &context.props().store.0;
        shared.redraw.take();
        shared.timer.take();
    }
}
