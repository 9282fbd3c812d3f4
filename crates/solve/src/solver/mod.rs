//! Z3 behind a cache and a pool of worker processes.

mod contest;
mod problem;
mod session;
mod translate;
mod worker;

use std::collections::VecDeque;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{env, io, thread};

use rustc_hash::FxHashMap;

pub(crate) use problem::{Answer, GoalResult, Problem, Solution, Wishes};
use worker::Worker;
pub use worker::serve;

const CACHED_ANSWERS: usize = 2048;
const PATIENCE: Duration = Duration::from_secs(60);

type Launcher = Box<dyn Fn() -> io::Result<Command> + Send + Sync>;

/// A blocking handle that any thread may use. Clones share the workers and the cache.
#[derive(Clone)]
pub struct Solver {
    shared: Arc<Shared>,
    cancellation: Cancellation,
    patience: Duration,
}

#[derive(Default)]
struct Shared {
    /// Absent where Z3 runs in this process.
    launcher: Option<Launcher>,
    idle: Mutex<Vec<Worker>>,
    cache: Mutex<Cache>,
    calls: AtomicUsize,
}

#[derive(Default)]
struct Cache {
    answers: FxHashMap<u128, Arc<Answer>>,
    oldest_first: VecDeque<u128>,
}

/// Once cancelled, the solvers that hold it stop their work and answer "unknown".
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    fn check(&self) -> Result<(), String> {
        if self.is_cancelled() { Err("the search was cancelled".into()) } else { Ok(()) }
    }
}

impl Solver {
    /// Runs this binary again, with the argument `worker`, as often as threads ask at once.
    pub fn with_workers() -> Self {
        Self::launching(|| {
            let mut command = Command::new(env::current_exe()?);
            command.arg("worker");
            Ok(command)
        })
    }

    /// Takes its workers from a command that calls `serve`.
    pub fn launching(launcher: impl Fn() -> io::Result<Command> + Send + Sync + 'static) -> Self {
        let shared = Shared { launcher: Some(Box::new(launcher)), ..Shared::default() };
        Self { shared: Arc::new(shared), ..Self::in_process() }
    }

    /// For tests: the same answers, with nothing to kill and no cap on memory.
    pub fn in_process() -> Self {
        Self { shared: Arc::default(), cancellation: Cancellation::default(), patience: PATIENCE }
    }

    pub fn cancelled_by(&self, cancellation: Cancellation) -> Self {
        Self { cancellation, ..self.clone() }
    }

    /// Sets how long one problem may take before its worker is killed.
    pub fn with_patience(&self, patience: Duration) -> Self {
        Self { patience, ..self.clone() }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    /// How many problems have gone to Z3, as opposed to the cache.
    pub fn calls(&self) -> usize {
        self.shared.calls.load(Ordering::Relaxed)
    }

    pub(crate) fn solve(&self, problem: &Problem) -> Arc<Answer> {
        let bytes = postcard::to_stdvec(problem).expect("a problem is plain data");
        let key = xxhash_rust::xxh3::xxh3_128(&bytes);
        if let Some(answer) = lock(&self.shared.cache).answers.get(&key) {
            return answer.clone();
        }
        let answer = self.ask(problem, &bytes);
        let answer = Arc::new(answer.unwrap_or_else(|reason| Answer::unknown(problem, &reason)));
        if !answer.is_transient {
            lock(&self.shared.cache).insert(key, answer.clone());
        }
        answer
    }

    fn ask(&self, problem: &Problem, bytes: &[u8]) -> Result<Answer, String> {
        self.cancellation.check()?;
        self.shared.calls.fetch_add(1, Ordering::Relaxed);
        let Some(launcher) = &self.shared.launcher else {
            return worker::answer_in_process(problem);
        };
        let warm = lock(&self.shared.idle).pop();
        let warm = warm.and_then(|mut worker| worker.is_running().then_some(worker));
        let mut worker = warm
            .map_or_else(|| Worker::start(launcher()?), Ok)
            .map_err(|error| format!("the solver's process did not start: {error}"))?;
        let answer = worker.ask(bytes, self.patience, &self.cancellation)?;
        let mut idle = lock(&self.shared.idle);
        if idle.len() < thread::available_parallelism().map_or(1, usize::from) {
            idle.push(worker);
        }
        Ok(answer)
    }
}

impl Cache {
    fn insert(&mut self, key: u128, answer: Arc<Answer>) {
        if self.answers.insert(key, answer).is_none() {
            self.oldest_first.push_back(key);
        }
        if self.oldest_first.len() > CACHED_ANSWERS
            && let Some(oldest) = self.oldest_first.pop_front()
        {
            self.answers.remove(&oldest);
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
