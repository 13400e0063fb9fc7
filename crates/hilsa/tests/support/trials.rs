//! Turns the outcome of a shader test into that of a trial.

use hilsa_testkit::{NotRun, Result, tools};
use libtest_mimic::{Completion, Failed};

/// Only another device than the default one may leave a test unrun.
pub fn completion(outcome: Result) -> std::result::Result<Completion, Failed> {
    match outcome {
        Ok(()) => Ok(Completion::Completed),
        Err(failure) if failure.is::<NotRun>() && !tools::is_default_device() => Ok(Completion::ignored_with(failure)),
        Err(failure) => Err(failure.into()),
    }
}
