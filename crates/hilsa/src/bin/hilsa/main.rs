//! The `hilsa` command.

#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
mod batch;
mod cache_folder;
mod claims;
mod database;
mod destination;
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
mod glibc;
mod job;
mod repeats;
mod staging;
mod watch;

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::{env, panic};

use hilsa::command_line::{self, Action};
use hilsa::{Cache, CommandLine, Disk, Failure};

use crate::batch::Batch;
use crate::claims::Claims;
use crate::job::{Outcome, Sources};

/// The status of a panic, as Rust gives it.
const INTERNAL_ERROR: u8 = 101;
/// How much `--watch` remembers without `--cache`.
const MAX_WATCH_BYTES: usize = 256 << 20;

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() -> std::process::ExitCode {
    status().into()
}

fn status() -> u8 {
    // The library turns a panic into a diagnostic, but only a hook can know where it happened.
    if env::var_os("RUST_BACKTRACE").is_none() {
        panic::set_hook(Box::new(|panic| {
            _ = writeln!(io::stderr(), "internal compiler error: {}", panic.to_string().replace('\n', " "))
        }));
    }
    // The process ends with what was read, so that need not be freed.
    let disk = ManuallyDrop::new(Disk::default());
    match run(&disk).unwrap_or_else(|message| Outcome::refusal(message, &Default::default()).print()) {
        None => 0,
        Some(Failure::Input) => 1,
        Some(Failure::Internal) => INTERNAL_ERROR,
    }
}

fn run(disk: &Disk) -> Result<Option<Failure>, String> {
    let arguments =
        env::args_os().skip(1).map(|it| it.into_string().map_err(|it| format!("argument {it:?} is not Unicode")));
    let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
    let command = CommandLine::parse(&arguments, disk).map_err(|error| error.to_string())?;
    Ok(match &command.action {
        Action::Help => Outcome::text(command_line::help()).print(),
        Action::Version => Outcome::text(format!("hilsa {}\n", hilsa::VERSION)).print(),
        Action::Batch(list) if command.watches => {
            let cache = cache_folder::open(&command.caching)?.unwrap_or_else(|| Cache::in_memory(MAX_WATCH_BYTES));
            watch::run(list, &command, &arguments, disk, &cache)?
        }
        Action::Batch(list) => {
            let batch = Batch::read(list, &command, &arguments, disk)?;
            let cache = ManuallyDrop::new(cache_folder::open(&command.caching)?.unwrap_or_default());
            batch.run(None, disk, &cache, |_, _, _| {})?.worst
        }
        _ if command.watches => return Err("`--watch` needs `--batch`".into()),
        _ => compile(&command, &arguments, disk)?,
    })
}

fn compile(command: &CommandLine, arguments: &[String], disk: &Disk) -> Result<Option<Failure>, String> {
    let (mut claims, database) = (Claims::default(), command.compilation_database.as_deref());
    if command.files().chain(database).count() > 1 {
        if let Some((name, _)) = claims.add(command, 0) {
            return Err(claims::named_twice(name));
        }
        if let Some(name) = database.filter(|name| claims.writer_of(name).is_some()) {
            return Err(claims::named_twice(name));
        }
    }
    #[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
    glibc::use_huge_pages_for(command, disk);
    let cache = cache_folder::open(&command.caching)?;
    let failure = job::run(command, &Sources::new(disk), cache.as_ref(), |staging| staging.commit(disk)).print();
    Ok(failure.max(database::write(command, [arguments.to_vec()].into_iter(), disk)))
}
