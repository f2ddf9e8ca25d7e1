//! Commands that take simulated time.

use super::Output;
use crate::cluster::Cluster;
use crate::model::Millis;

pub enum Poll {
    Done,
    Pending,
    /// Pending, and it has something to try at this time.
    RetryAt(Millis),
}

trait Poller: FnMut(&mut Cluster, &mut Output) -> Poll {
    fn boxed(&self) -> Box<dyn Poller>;
}

impl<F: FnMut(&mut Cluster, &mut Output) -> Poll + Clone + 'static> Poller for F {
    fn boxed(&self) -> Box<dyn Poller> {
        Box::new(self.clone())
    }
}

pub struct Watch {
    poller: Box<dyn Poller>,
    pub deadline: Option<Millis>,
    retry: Option<Millis>,
    /// It looks after each unit of work, not only once an instant has settled.
    pub eager: bool,
    /// It never ends by itself, so a script does not wait for it.
    pub endless: bool,
}

impl Clone for Watch {
    fn clone(&self) -> Self {
        Self {
            poller: self.poller.boxed(),
            ..*self
        }
    }
}

impl Watch {
    pub fn new(
        deadline: Option<Millis>,
        poller: impl FnMut(&mut Cluster, &mut Output) -> Poll + Clone + 'static,
    ) -> Self {
        Self {
            poller: Box::new(poller),
            deadline,
            retry: None,
            eager: false,
            endless: false,
        }
    }

    pub fn until(time: Millis) -> Self {
        let mut watch = Self::new(None, move |cluster, _| {
            if cluster.now >= time {
                Poll::Done
            } else {
                Poll::RetryAt(time)
            }
        });
        watch.retry = Some(time);
        watch
    }

    pub fn eager(self) -> Self {
        Self {
            eager: true,
            ..self
        }
    }

    /// Gives whether the command has ended. It times out only once the instant has `settled`.
    pub fn poll(&mut self, cluster: &mut Cluster, out: &mut Output, settled: bool) -> bool {
        self.retry = match (self.poller)(cluster, out) {
            Poll::Done => return true,
            Poll::Pending => None,
            Poll::RetryAt(time) => Some(time),
        };
        let timed_out = settled
            && self
                .deadline
                .is_some_and(|deadline| cluster.now >= deadline);
        if timed_out {
            out.fail("timed out waiting for the condition");
        }
        timed_out
    }

    /// The next time at which it acts without being prompted by the cluster.
    pub fn next_time(&self) -> Option<Millis> {
        self.retry.into_iter().chain(self.deadline).min()
    }
}
