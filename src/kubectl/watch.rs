//! Commands that take simulated time.

use super::{Error, Output};
use crate::cluster::Cluster;
use crate::model::Millis;

pub enum Poll {
    Done,
    Pending,
    /// Pending, and it has something to try at this time.
    RetryAt(Millis),
}

impl Poll {
    pub(super) fn done_if(is_done: bool) -> Self {
        if is_done { Self::Done } else { Self::Pending }
    }
}

/// A closure that can be cloned behind a `Box`, as a checkpoint of a run must.
trait Poller: FnMut(&mut Cluster, &mut Output) -> Poll {
    fn boxed(&self) -> Box<dyn Poller>;
}

impl<F: FnMut(&mut Cluster, &mut Output) -> Poll + Clone + 'static> Poller for F {
    fn boxed(&self) -> Box<dyn Poller> {
        Box::new(self.clone())
    }
}

/// The rest of a command, to be polled as the cluster changes.
pub struct Watch {
    poller: Box<dyn Poller>,
    /// When it times out.
    pub deadline: Option<Millis>,
    retry: Option<Millis>,
    /// It looks after each unit of work, not only once an instant has settled.
    pub eager: bool,
    /// It never ends by itself, so a script does not wait for it.
    pub endless: bool,
    /// It changes nothing, so it does not make a run watch for longer.
    pub only_reads: bool,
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
            only_reads: false,
        }
    }

    /// A sleep.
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

    pub fn reading(self) -> Self {
        Self {
            only_reads: true,
            ..self
        }
    }

    pub fn endless(self) -> Self {
        Self {
            endless: true,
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

        let is_overdue = self
            .deadline
            .is_some_and(|deadline| cluster.now >= deadline);
        let timed_out = settled && is_overdue;
        if timed_out {
            out.report(Error::TimedOut);
        }
        timed_out
    }

    /// The next time at which it acts without being prompted by the cluster.
    pub fn next_time(&self) -> Option<Millis> {
        self.retry.into_iter().chain(self.deadline).min()
    }
}
