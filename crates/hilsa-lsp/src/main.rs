//! `hilsa-lsp`: speaks the Language Server Protocol on the standard streams, and asks [`hilsa_analysis`] for the answers.

mod convert;
mod inbox;
mod requests;
mod server;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

const USAGE: &str = "\
Usage: hilsa-lsp [--compile-commands-dir=DIR]

A language server for HLSL. An editor starts it, and talks to it on the standard input and output.

  --compile-commands-dir=DIR  Reads DIR/compile_commands.json, instead of looking for one above each file.
  --help, --version
";

fn main() -> ExitCode {
    let mut database_folder = None;
    for argument in env::args_os().skip(1) {
        let argument = argument.to_string_lossy();
        match argument.split_once('=').unwrap_or((&argument, "")) {
            ("--compile-commands-dir", folder) if !folder.is_empty() => {
                database_folder = Some(hilsa_analysis::canonical(&PathBuf::from(folder)));
            }
            // Some editors add it unasked.
            ("--stdio", "") => {}
            ("--help", "") => return print(USAGE),
            ("--version", "") => return print(concat!("hilsa-lsp ", env!("CARGO_PKG_VERSION"), "\n")),
            _ => {
                eprint!("error: unknown argument `{argument}`\n\n{USAGE}");
                return ExitCode::from(2);
            }
        }
    }
    server::run(database_folder)
}

fn print(text: &str) -> ExitCode {
    print!("{text}");
    ExitCode::SUCCESS
}
