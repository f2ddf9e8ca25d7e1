//! The root component, which the page and the element share. They differ in the functions that they give it.

use super::browser;
use super::dom::{El, el, value_of};
use super::state::State;
use gloo_timers::callback::Timeout;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent};
use yew::virtual_dom::ListenerKind;
use yew::{Component, Context, Html, NodeRef, Properties};

/// A delay in milliseconds, and what to do after it.
pub type Timer = Option<(f64, fn(&mut State))>;

pub struct Hooks {
    pub render: Box<dyn Fn(&Ui) -> El>,
    /// Runs after every change.
    pub settle: Box<dyn Fn(&mut State)>,
    pub timer: fn(&State) -> Timer,
    pub rendered: fn(&Element),
}

/// The way to change the state, from anywhere.
#[derive(Clone)]
pub struct Handle(Rc<Shared>);

struct Shared {
    state: RefCell<State>,
    hooks: Hooks,
    redraw: RefCell<Option<yew::Callback<()>>>,
    timer: RefCell<Option<Timeout>>,
}

/// What a part needs in order to draw itself.
pub struct Ui<'a> {
    pub state: &'a State,
    pub handle: &'a Handle,
}

#[derive(Properties)]
pub struct Props {
    handle: Handle,
}

impl PartialEq for Props {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

pub struct App(NodeRef);

impl Handle {
    pub fn new(state: State, hooks: Hooks) -> Self {
        Self(Rc::new(Shared {
            state: state.into(),
            hooks,
            redraw: None.into(),
            timer: None.into(),
        }))
    }

    pub fn mount(&self, root: Element) -> yew::AppHandle<App> {
        yew::Renderer::<App>::with_root_and_props(
            root,
            Props {
                handle: self.clone(),
            },
        )
        .render()
    }

    /// Yew runs destructions before creations, so an app that is yet to be created has to be waited for.
    pub fn unmount(self, app: yew::AppHandle<App>) {
        if self.0.redraw.borrow().is_some() {
            app.destroy();
        } else {
            Timeout::new(0, move || self.unmount(app)).forget();
        }
    }

    pub fn read<T>(&self, read: impl FnOnce(&State) -> T) -> T {
        read(&self.0.state.borrow())
    }

    pub fn update(&self, change: &dyn Fn(&mut State)) {
        // A browser may fire an event, such as `blur`, from within a render.
        let Ok(mut state) = self.0.state.try_borrow_mut() else {
            return;
        };
        let State {
            player, session, ..
        } = &mut *state;
        player.catch_up(session, browser::now());
        change(&mut state);
        state.progress.has_watched |= state.session.is_at_end();
        (self.0.hooks.settle)(&mut state);
        let shared = Rc::downgrade(&self.0);
        let fire = |(delay, due): (f64, fn(&mut State))| {
            Timeout::new(delay as u32, move || {
                shared
                    .upgrade()
                    .into_iter()
                    .for_each(|shared| Self(shared).update(&due))
            })
        };
        *self.0.timer.borrow_mut() = (self.0.hooks.timer)(&state).map(fire);
        drop(state);
        self.0
            .redraw
            .borrow()
            .iter()
            .for_each(|redraw| redraw.emit(()));
    }
}

pub fn playback(state: &State) -> Timer {
    let clock = state.player.clock(&state.session);
    clock.running.then_some((clock.remaining, State::advance))
}

impl Component for App {
    type Message = ();
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        *context.props().handle.0.redraw.borrow_mut() = Some(context.link().callback(|()| ()));
        Self(NodeRef::default())
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let handle = &context.props().handle;
        (handle.0.hooks.render)(&Ui {
            state: &handle.0.state.borrow(),
            handle,
        })
        .node_ref(&self.0)
        .into()
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        self.0
            .cast::<Element>()
            .iter()
            .for_each(context.props().handle.0.hooks.rendered);
    }

    fn destroy(&mut self, context: &Context<Self>) {
        let shared = &context.props().handle.0;
        (*shared.redraw.borrow_mut(), *shared.timer.borrow_mut()) = (None, None);
    }
}

type Pick = Rc<dyn Fn(&mut State, usize)>;
type Reaction = Rc<dyn Fn(&mut State, &Event)>;

impl Ui<'_> {
    fn listen(&self, element: El, kind: ListenerKind, reaction: Reaction) -> El {
        let handle = self.handle.clone();
        element.on(
            kind,
            Rc::new(move |event| handle.update(&|state| reaction(state, &event))),
        )
    }

    pub fn on(
        &self,
        element: El,
        kind: ListenerKind,
        reaction: impl Fn(&mut State, &Event) + 'static,
    ) -> El {
        self.listen(element, kind, Rc::new(reaction))
    }

    pub fn click(&self, element: El, change: impl Fn(&mut State) + 'static) -> El {
        self.on(element, ListenerKind::onclick, move |state, _| {
            change(state)
        })
    }

    pub fn button(
        &self,
        spec: &'static str,
        words: &str,
        change: impl Fn(&mut State) + 'static,
    ) -> El {
        self.click(el(spec).set("type", "button").text(words), change)
    }

    pub fn input(&self, element: El, change: impl Fn(&mut State, String) + 'static) -> El {
        self.on(element, ListenerKind::oninput, move |state, event| {
            change(state, value_of(event))
        })
    }

    /// A short text box that takes effect on Enter or on leaving it. Playback does not disturb what is being typed.
    pub fn field(
        &self,
        label: &str,
        value: &str,
        change: impl Fn(&mut State, String) + 'static,
    ) -> El {
        let input = el("input field")
            .label(label)
            .set("autocomplete", "off")
            .set("spellcheck", "false")
            .key(value)
            .node_default(value);
        self.on(input, ListenerKind::onchange, move |state, event| {
            change(state, value_of(event))
        })
    }

    /// One of several, as buttons side by side.
    pub fn choice(
        &self,
        spec: &'static str,
        label: &str,
        options: &[&str],
        chosen: Option<usize>,
        pick: impl Fn(&mut State, usize) + 'static,
    ) -> El {
        self.choice_of(spec, label, options, chosen, Rc::new(pick))
    }

    fn choice_of(
        &self,
        spec: &'static str,
        label: &str,
        options: &[&str],
        chosen: Option<usize>,
        pick: Pick,
    ) -> El {
        let option = |(index, words): (usize, &&str)| {
            let pick = pick.clone();
            self.button("button", words, move |state| pick(state, index))
                .state("aria-pressed", chosen == Some(index))
        };
        el(spec)
            .set("role", "group")
            .label(label)
            .all(options.iter().enumerate().map(option))
    }

    pub fn select(
        &self,
        label: &str,
        options: &[String],
        chosen: usize,
        pick: impl Fn(&mut State, usize) + 'static,
    ) -> El {
        let option = |(index, words): (usize, &String)| {
            el("option")
                .number("value", index)
                .flag("selected", index == chosen)
                .text(words)
        };
        let select = el("select")
            .label(label)
            .key(&format!("{label}{chosen}"))
            .all(options.iter().enumerate().map(option));
        self.on(select, ListenerKind::onchange, move |state, event| {
            pick(state, value_of(event).parse().unwrap_or(0))
        })
    }
}

/// The keys that drive playback, as a presenter's remote sends them too. Gives whether it was one.
pub fn playback_key(handle: &Handle, event: &KeyboardEvent) -> bool {
    let is_on = |selector| {
        event.target().is_some_and(|target| {
            target
                .unchecked_into::<Element>()
                .closest(selector)
                .ok()
                .flatten()
                .is_some()
        })
    };
    let change: fn(&mut State) = match event.key().as_str() {
        _ if event.ctrl_key()
            || event.meta_key()
            || event.alt_key()
            || is_on("textarea, dialog, select") =>
        {
            return false;
        }
        "PageDown" => |state| state.step_by(1),
        "PageUp" => |state| state.step_by(-1),
        _ if is_on("input") => return false,
        "ArrowRight" => |state| state.step_by(1),
        "ArrowLeft" => |state| state.step_by(-1),
        "Home" => |state| state.go_to(0),
        "End" => |state| state.go_to(usize::MAX),
        " " if !is_on("button, a, summary, [role=button]") => State::toggle,
        _ => return false,
    };
    event.prevent_default();
    handle.update(&change);
    true
}
