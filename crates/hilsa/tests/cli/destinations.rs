//! Outputs that are links, streams, pipes and devices, or cannot be written. None may cost the user anything.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::{HILSA, Project, SHADER};

/// Each option that names an output, with what else it takes for there to be one.
const OUTPUTS: [&str; 12] = [
    "-Fo",
    "-Fc",
    "-Fh",
    "-E none -Fe",
    "-Zi -Fd",
    "-Fre",
    "-rootsig-define SIGNATURE -Frs",
    "-Fsh",
    "-P -Fi",
    "-MF",
    "--reflect",
    "--host-header",
];
const COMPILE: &str = "-T cs_6_0 b.hlsl";
const MAIN: &str = "#define SIGNATURE \"UAV(u0)\"\n#include \"a.hlsl\"";

fn project() -> Project {
    Project::new().with("b.hlsl", MAIN)
}

#[test]
fn no_output_replaces_a_file_that_was_read_by_whatever_link() {
    let sources = [("main.h", MAIN), ("header.h", SHADER), ("options.h", "-T cs_6_0")];
    let project = sources.iter().fold(Project::new(), |project, (name, text)| project.with(name, text));
    project.shell("ln -sf header.h a.hlsl; ln -s main.h b.hlsl; ln -s . here; ln -s b.hlsl soft.h; ln main.h hard.h");
    for option in OUTPUTS {
        for name in ["main.h", "header.h", "options.h", "here/main.h", "soft.h", "hard.h"] {
            project.fail(&format!("@options.h b.hlsl {option} {name}"), "one of the source files");
        }
    }
    sources.iter().for_each(|(name, text)| assert_eq!(project.text(name), *text));
}

#[test]
fn an_open_file_keeps_what_others_write_before_and_after() {
    let project = project();
    for option in OUTPUTS {
        project.shell(&format!("rm -f out.h; hilsa {COMPILE} {option} out.h || true"));
        let expected = [b"before", &project.read("out.h")[..], b"after"].concat();
        for (name, number) in [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/7", 7), ("/proc/self/fd/7", 7)] {
            let compile = format!("hilsa {COMPILE} {option} out.h || true");
            let script = format!("{{ printf before >&{number}; {compile}; printf after >&{number}; }} {number}>log");
            project.shell(&format!("ln -sf {name} out.h; {script}"));
            assert!(project.read("log") == expected, "{option} {name}");
        }
    }
}

#[test]
fn the_open_file_of_another_process_is_added_to() {
    let project = project();
    project.shell(&format!("exec 7>log; echo before >&7; hilsa {COMPILE} -MF /proc/$$/fd/7; true"));
    assert!(project.text("log").starts_with("before\nb.hlsl:"));
}

#[test]
fn a_descriptor_that_is_not_open_for_writing_is_an_error() {
    let project = project().with("input", "kept");
    for name in ["/dev/stdin", "/dev/fd/3"] {
        let run = project.shell(&format!("! hilsa {COMPILE} -Fc a.txt -Fo {name} <input 3>&-"));
        assert!(run.stderr.contains(&format!("cannot write `{name}`")), "{}", run.stderr);
    }
    assert_eq!(project.text("input"), "kept");
}

#[test]
fn a_closed_or_broken_standard_output_is_no_failure() {
    let project = Project::new();
    project.shell("hilsa -T cs_6_0 a.hlsl -Fo /proc/self/fd/1 >&-");
    let (_, broken) = std::io::pipe().unwrap();
    assert_eq!(project.launch(Command::new(HILSA).args(["-Tcs_6_0", "a.hlsl"]).stdout(broken)).status, Some(0));
}

#[test]
fn streams_and_devices_take_many_outputs_and_a_named_pipe_takes_one() {
    let project = project().with("list", "b.hlsl -D N={1,2,3} -E none{N} -Fo /dev/null -Fc /dev/null -Fe /dev/fd/7");
    project.shell("! hilsa -T cs_6_0 --batch list -j3 7>log");
    let log = project.text("log");
    assert!(["none1", "none2", "none3"].map(|entry| log.find(entry).unwrap()).is_sorted());

    project.shell(&format!("mkfifo pipe; cat pipe >copy & hilsa {COMPILE} -Fo pipe; wait; test -p pipe"));
    assert_eq!(project.read("copy"), project.binary(COMPILE));
    project.fail(&format!("{COMPILE} -Fo pipe -Fc pipe"), "two outputs");
}

#[test]
fn a_pipe_gets_nothing_if_another_output_fails() {
    let project = project();
    let script =
        format!("mkfifo pipe; exec 7<>pipe; ! hilsa {COMPILE} -Fo pipe -Fc no/such; echo end >&7; head -n1 <&7");
    assert_eq!(project.shell(&script).stdout, "end\n");
}

#[test]
fn links_are_followed_to_where_the_output_goes() {
    let project = project().with("deep/inner/.keep", "").with("list", "-Fo dangling\n-Fo inner/../new");
    project.shell("ln -s deep/inner inner; ln -s ../new deep/inner/step; ln -s inner/step dangling; ln -s loop loop");
    project.fail(&format!("{COMPILE} -Fo dangling -Fc deep/new"), "two outputs");
    project.fail(&format!("{COMPILE} --batch list"), "both write");
    project.fail(&format!("{COMPILE} -Fo loop"), "symbolic links");

    project.succeed(&format!("{COMPILE} -Fo dangling -Fc inner/../b.hlsl"));
    assert_eq!(project.read("deep/new"), project.binary(COMPILE));
    assert!(project.path("dangling").is_symlink() && project.path("deep/b.hlsl").is_file());
}

#[test]
fn a_full_disk_leaves_earlier_files_and_loses_no_diagnostic() {
    let project = project().with("a.cso", "old");
    let run = project.shell(&format!("ulimit -f 1; ! hilsa {COMPILE} -Fo a.cso"));
    assert!(run.stderr.contains("cannot write `a.cso`"), "{}", run.stderr);
    project.fail(&format!("{COMPILE} -Fo a.cso -Fc /dev/full"), "cannot write `/dev/full`");
    project.shell(&format!("! hilsa {COMPILE} -Fo /dev/stderr 2>/dev/full"));
    let run = project.fail(&format!("{COMPILE} -DVALUE=missing -Fe /dev/full"), "cannot write `/dev/full`");
    assert!(run.stderr.contains("missing"));
    assert_eq!(project.text("a.cso"), "old");
    assert_eq!(project.names(), ["a.cso", "a.hlsl", "b.hlsl"]);
}

#[test]
fn a_replaced_file_keeps_its_mode_and_a_protected_one_stays() {
    const NOBODY: u32 = 65534;
    let project = project().with("private", "old").with("protected", "old");
    let mode = |name, mode| fs::set_permissions(project.path(name), Permissions::from_mode(mode)).unwrap();
    let access = || project.path("private").metadata().map(|it| (it.mode(), it.uid(), it.gid())).unwrap();
    project.shell("cp \"$0\" hilsa");
    let mut command = Command::new(project.path("hilsa"));
    // Root may write any file, so it stands back for a user who may not.
    if access().1 == 0 {
        std::os::unix::fs::chown(project.path("private"), Some(NOBODY), Some(NOBODY)).unwrap();
        command.uid(NOBODY).gid(NOBODY);
    }
    [("", 0o777), ("private", 0o600), ("protected", 0o444)].into_iter().for_each(|(name, bits)| mode(name, bits));

    let before = access();
    project.succeed(&format!("{COMPILE} -Fo private"));
    assert_eq!((access(), project.read("private")), (before, project.binary(COMPILE)));

    let run = project.launch(command.args(["-Tcs_6_0", "b.hlsl", "-Fo", "protected"]));
    assert!(run.stderr.contains("cannot write `protected`"), "{}", run.stderr);
    assert_eq!(project.text("protected"), "old");
}
