//! Writes the file of `-MJ`.

use std::env;

use hilsa::command_line::{self, Reporting};
use hilsa::{CommandLine, Disk, Failure};

use crate::job::Outcome;
use crate::staging::Staging;

/// It comes after the compiles, so that `disk` knows which files are sources, and is written even if they failed,
/// since that is when an editor is needed.
pub fn write(command: &CommandLine, compiles: impl Iterator<Item = Vec<String>>, disk: &Disk) -> Option<Failure> {
    let path = command.compilation_database.as_ref()?;
    let write = || {
        let directory = env::current_dir().map_err(|error| format!("cannot find the working directory: {error}"))?;
        let text = command_line::compilation_database(compiles, &directory, disk);
        let mut staging = Staging::for_command(command);
        staging.add(path, text.as_bytes())?;
        let streams = std::mem::take(&mut staging.streams);
        staging.commit(disk).map(|_| Outcome::streams(streams))
    };
    write().unwrap_or_else(|message| Outcome::refusal(message, &Reporting::default())).print()
}
