//! How a command ends.

use std::io;
use std::process::ExitCode;

use oclave_ide::Declined;
use oclave_project::FileError;

pub(crate) const EXIT_STATUSES: &str = "\
Exit status: 0 for success, warnings included; 1 for errors in the model or a failed gate;
2 for a wrong call or an unreadable file.";
pub(crate) const PANICKED: u8 = 101;

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// Each holds the last words for the user.
pub(crate) enum Failure {
    /// Errors in the model, or a failed gate.
    Model(String),
    /// A wrong call, or a file that cannot be read or written.
    Call(String),
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Failure::Call(format!("{}: {}", crate::output::shown(&error.path), error.reason))
    }
}

impl From<Declined> for Failure {
    fn from(declined: Declined) -> Self {
        match declined {
            Declined::Errors(message) => Failure::Model(message),
            Declined::Request(message) => Failure::Call(message),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Call(error.to_string())
    }
}

pub(crate) fn exit_code(outcome: Outcome) -> ExitCode {
    let (status, message) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Model(message)) => (1, message),
        Err(Failure::Call(message)) => (2, message),
    };
    crate::output::say(format!("error: {message}"));
    ExitCode::from(status)
}
