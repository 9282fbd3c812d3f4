//! The thread that waits for the solver. It gets owned inquiries and never sees the database, so an edit
//! never waits for it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use oclave_ide::{Inquiry, Topic, Verdicts};
use oclave_solve::{Cancellation, Solver};

use crate::analysis::{Analysis, surviving};

pub(crate) struct Job {
    path: PathBuf,
    topic: Topic,
    inquiry: Inquiry,
    cancellation: Cancellation,
}

/// Cancels its work when dropped.
#[derive(Default)]
pub(crate) struct Interest(pub(crate) Cancellation);

impl Drop for Interest {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// What has been asked about one open file, and the last answers, which stay until the next arrive.
#[derive(Default)]
pub(crate) struct Inquiries {
    asked: BTreeMap<Topic, (Inquiry, Interest)>,
    pub(crate) verdicts: Verdicts,
}

impl Inquiries {
    /// The job to run, unless this is what was last asked about the topic.
    pub(crate) fn renew(&mut self, path: &Path, topic: Topic, inquiry: Inquiry) -> Option<Job> {
        if self.asked.get(&topic).is_some_and(|(asked, _)| *asked == inquiry) {
            return None;
        }
        let interest = Interest::default();
        let cancellation = interest.0.clone();
        self.asked.insert(topic.clone(), (inquiry.clone(), interest));
        Some(Job { path: path.into(), topic, inquiry, cancellation })
    }

    /// Forgets the topics that are gone.
    pub(crate) fn retain(&mut self, exists: impl Fn(&Topic) -> bool) {
        self.asked.retain(|topic, _| exists(topic));
        self.verdicts.retain(|topic, _| exists(topic));
    }
}

/// Jobs run newest first, and the last of a batch is its newest.
pub(crate) fn start(solver: Solver, analysis: Analysis) -> mpsc::Sender<Vec<Job>> {
    let (sender, batches) = mpsc::channel::<Vec<Job>>();
    oclave_ide::spawn("background", move || {
        // On Linux a priority is a thread's own, and the workers that it starts inherit it.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(10);
        while let Ok(mut jobs) = batches.recv() {
            while let Some(job) = {
                jobs.extend(batches.try_iter().flatten());
                jobs.retain(|job| !job.cancellation.is_cancelled());
                jobs.pop()
            } {
                run(job, &solver, &analysis);
            }
        }
    });
    sender
}

fn run(job: Job, solver: &Solver, analysis: &Analysis) {
    let solver = solver.cancelled_by(job.cancellation.clone());
    let Some(verdict) = surviving(|| job.inquiry.run(&solver)) else { return };
    analysis.tell(move |state| {
        // A cancelled search answers "unknown", which must not replace a real verdict.
        if !job.cancellation.is_cancelled() {
            state.accept(&job.path, job.topic, verdict);
        }
    });
}
