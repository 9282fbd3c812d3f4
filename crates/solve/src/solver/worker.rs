//! Both ends of the pipe to a worker process. A message is its length, then its bytes.

use std::io::{self, Read, Write};
use std::process::{self, Child, ChildStdin, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::problem::{Answer, Problem};
use super::{Cancellation, session};

const MEMORY_MEGABYTES: &str = "2048";
const CANCELLATION_DELAY: Duration = Duration::from_millis(10);
/// Z3 recurses over terms.
const STACK_BYTES: usize = 256 << 20;

/// The body of `oclave worker`: answers problems from standard input, and ends the process when that closes.
pub fn serve() -> io::Result<()> {
    z3::set_global_param("memory_max_size", MEMORY_MEGABYTES);
    let (sender, problems) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || {
        while let Ok(message) = receive(&mut io::stdin().lock()) {
            let _ = sender.send(message);
        }
        // The parent is gone, and no one waits for the check that may be running.
        process::exit(0)
    });
    let problems = Mutex::new(problems);
    on_large_stack(move || {
        loop {
            // Made before the problem arrives, since a context takes milliseconds.
            z3::with_z3_config(&z3::Config::new(), || {
                let message = super::lock(&problems).recv().map_err(io::Error::other)?;
                let problem = postcard::from_bytes(&message).map_err(io::Error::other)?;
                let answer = postcard::to_stdvec(&session::answer(&problem));
                send(&mut io::stdout().lock(), &answer.map_err(io::Error::other)?)
            })?;
        }
    })?
}

/// Answers on a new thread, which has a Z3 context of its own.
pub(super) fn answer_in_process(problem: &Problem) -> Result<Answer, String> {
    on_large_stack(|| session::answer(problem)).map_err(|error| error.to_string())
}

fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        thread.join().map_err(|_| io::Error::other("the solver failed"))
    })
}

fn send(pipe: &mut impl Write, message: &[u8]) -> io::Result<()> {
    pipe.write_all(&(message.len() as u64).to_le_bytes())?;
    pipe.write_all(message)?;
    pipe.flush()
}

fn receive(pipe: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    pipe.read_exact(&mut length)?;
    let (length, mut message) = (u64::from_le_bytes(length), Vec::new());
    if pipe.take(length).read_to_end(&mut message)? as u64 != length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(message)
}

/// Dropping it ends the process.
pub(super) struct Worker {
    child: Child,
    problems: ChildStdin,
    answers: Receiver<Vec<u8>>,
}

impl Worker {
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        let problems = child.stdin.take().expect("it is piped");
        let mut output = child.stdout.take().expect("it is piped");
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || {
            while let Ok(message) = receive(&mut output) {
                let _ = sender.send(message);
            }
        });
        Ok(Self { child, problems, answers })
    }

    pub(super) fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// After an error the worker is of no more use.
    pub(super) fn ask(
        &mut self,
        problem: &[u8],
        patience: Duration,
        cancellation: &Cancellation,
    ) -> Result<Answer, String> {
        const LOST: &str = "the solver's process ended, perhaps for want of memory";
        let started = Instant::now();
        send(&mut self.problems, problem).map_err(|_| LOST)?;
        loop {
            match self.answers.recv_timeout(CANCELLATION_DELAY) {
                Ok(answer) => return postcard::from_bytes(&answer).map_err(|_| LOST.into()),
                Err(RecvTimeoutError::Disconnected) => return Err(LOST.into()),
                Err(RecvTimeoutError::Timeout) => cancellation.check()?,
            }
            if started.elapsed() > patience {
                return Err(format!("the solver gave no answer in {} s", patience.as_secs()));
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
