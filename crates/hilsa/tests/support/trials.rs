//! Turns the outcome of a shader test into that of a trial.

use hilsa_testkit::{NotRun, Result, tools};
use libtest_mimic::{Completion, Failed};

/// A test is left unrun only on another device than the default one, or for want of the newest validator.
pub fn completion(outcome: Result) -> std::result::Result<Completion, Failed> {
    match outcome {
        Ok(()) => Ok(Completion::Completed),
        Err(failure) if failure.is::<NotRun>() && !tools::is_default_device() => Ok(Completion::ignored_with(failure)),
        Err(failure) if failure.is::<tools::NoValidator>() => Ok(Completion::ignored_with(failure)),
        Err(failure) => Err(failure.into()),
    }
}
