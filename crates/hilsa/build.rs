//! Links release builds of the command statically and with its busiest functions together, on Linux with glibc.
//!
//! A small shader compiles in less time than it takes to load shared libraries and to relocate a program, so this
//! takes a third off such a run. The usual switch, `-C target-feature=+crt-static`, applies to a whole build and so
//! rules out procedural macros and `libdxcompiler`. The library is not affected.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// What Rust's standard library asks the linker for.
const SHARED_LIBRARIES: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];
const ARCHIVES: [&str; 8] = ["c", "dl", "gcc", "gcc_eh", "m", "pthread", "rt", "util"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| env::var(name).unwrap_or_default();
    // Whoever passes flags or a linker of their own decides how to link.
    let is_plain_release = variable("PROFILE") == "release"
        && variable("TARGET") == variable("HOST")
        && ["CARGO_ENCODED_RUSTFLAGS", "RUSTC_LINKER"].into_iter().all(|name| variable(name).is_empty());
    if !is_plain_release || !variable("TARGET").ends_with("linux-gnu") || !has_static_libc() {
        return Ok(());
    }

    // The linker finds these scripts before the shared libraries of the same names.
    let folder = PathBuf::from(variable("OUT_DIR"));
    let script = format!("GROUP({})", ARCHIVES.map(|name| format!("-l:lib{name}.a")).join(" "));
    for name in SHARED_LIBRARIES {
        fs::write(folder.join(format!("lib{name}.so")), &script)?;
    }
    let order = folder.join("order.ld");
    fs::write(&order, order_script())?;
    for argument in ["-static", "-no-pie", &format!("-L{}", folder.display()), &format!("-T{}", order.display())] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

/// Puts the functions that most compiles run side by side. The system maps code in runs of pages, so fewer are mapped.
fn order_script() -> String {
    let lines = include_str!("function-order.txt").lines().filter(|line| !line.starts_with('#'));
    let (objects, symbols): (Vec<_>, Vec<_>) = lines.partition(|line| line.ends_with(".o"));
    // A symbol's hash changes with the toolchain and the dependencies. Without it, all instances of a generic match.
    let stems = symbols.iter().filter_map(|symbol| Some(symbol.rsplit_once("17h")?.0));
    let functions =
        symbols.iter().copied().chain(stems).map(|name| format!("*(.text.{name}* .text.unlikely.{name}*)\n"));
    let sections: String =
        objects.iter().map(|name| format!("*libc.a:{name}(.text .text.*)\n")).chain(functions).collect();
    format!("SECTIONS {{ .text.ordered : {{\n{sections}}} }} INSERT BEFORE .text;")
}

/// Some distributions package it apart.
fn has_static_libc() -> bool {
    let answer = Command::new("cc").arg("-print-file-name=libc.a").output();
    answer.is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_absolute())
}
