//! The files that a compile writes.

use crate::Project;

const ROOTED: &str = "\
#define SIGNATURE \"UAV(u0)\"
RWStructuredBuffer<uint> Out : register(u0);
[RootSignature(SIGNATURE)] [numthreads(1, 1, 1)] void main() { Out[0] = 1; }
";

fn holds(bytes: &[u8], tag: &[u8; 4]) -> bool {
    bytes.windows(4).any(|window| window == tag)
}

#[test]
fn a_failed_compile_leaves_earlier_files_alone() {
    let project = Project::new().with("a.spv", "old");
    project.fail("-T cs_6_0 -spirv a.hlsl -DVALUE=missing -Fo a.spv -Fh a.h", "missing");
    project.fail("-T cs_6_0 -spirv a.hlsl -Fo a.spv -Fh no/such/a.h", "cannot write `no/such/a.h`");
    project.fail("-T cs_6_0 a.hlsl -Fo a.spv -Frs a.rs", "no root signature");
    project.fail("-T cs_6_0 a.hlsl -Fo a.spv -Fc ./a.spv", "two outputs");
    project.fail("-T cs_6_0 a.hlsl -Fo a.spv -Fe a.spv", "two outputs");
    assert_eq!(project.text("a.spv"), "old");
    assert_eq!(project.names(), ["a.hlsl", "a.spv"]);
}

#[test]
fn a_source_file_is_never_replaced() {
    let project = Project::new().with("b.hlsl", "#include \"a.hlsl\"");
    for line in ["a.hlsl -Fo ./a.hlsl", "a.hlsl -enable-16bit-types -Fe a.hlsl", "b.hlsl -Fo a.hlsl"] {
        project.fail(&format!("-T cs_6_0 {line}"), "one of the source files");
    }
    assert_eq!(project.text("a.hlsl"), crate::SHADER);
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_link_and_has_the_usual_permissions() {
    let project = Project::new().with("real.spv", "old");
    std::os::unix::fs::symlink("real.spv", project.path("link.spv")).unwrap();
    project.succeed("-T cs_6_0 -spirv a.hlsl -Fo link.spv -Fc /dev/null");
    assert!(project.path("link.spv").is_symlink());
    assert_eq!(project.read("real.spv"), project.binary("-T cs_6_0 -spirv a.hlsl"));
    let permissions = |name| project.path(name).metadata().unwrap().permissions();
    assert_eq!(permissions("binary.out"), permissions("a.hlsl"));
}

#[cfg(unix)]
#[test]
fn a_header_is_one_file_by_any_link_and_a_copy_is_another() {
    let includes = "#include \"once.h\"\n#include \"soft.h\"\n#include \"hard.h\"\n#include \"copy.h\"";
    let header = "#pragma once\nentered\n";
    let project = Project::new().with("b.hlsl", includes).with("once.h", header).with("copy.h", header);
    std::os::unix::fs::symlink("once.h", project.path("soft.h")).unwrap();
    std::fs::hard_link(project.path("once.h"), project.path("hard.h")).unwrap();
    project.succeed("-P b.hlsl -Fi b.i");
    assert_eq!(project.text("b.i").matches("entered").count(), 2);
}

#[cfg(unix)]
#[test]
fn a_c_compiler_reads_the_binary_back_from_the_header() {
    use std::process::Command;

    let program = "#include <stdio.h>\n#include \"a.h\"\n\
                   int main(void) { fwrite(blob, 1, sizeof blob, fopen(\"copy\", \"wb\")); }";
    let project = Project::new().with("copy.c", program);
    let binary = project.binary("-T cs_6_0 a.hlsl -Fh a.h -Vn blob");
    for line in [&["cc", "copy.c"][..], &["./a.out"]] {
        hilsa_testkit::tools::run(Command::new(line[0]).args(&line[1..]).current_dir(project.path(""))).unwrap();
    }
    assert_eq!(project.read("copy"), binary);
    assert!(project.succeed("-T cs_6_0 a.hlsl -Fh -").stdout.starts_with("const unsigned char g_main[] = {"));
}

#[test]
fn the_listing_is_printed_when_nothing_else_is_asked_for() {
    let project = Project::new();
    for (target, code) in [("-spirv", "OpStore"), ("", "dx.op.bufferStore")] {
        let listing = project.succeed(&format!("-T cs_6_0 {target} a.hlsl")).stdout;
        assert!(listing.contains("Out") && listing.contains(code), "{listing}");
        assert_eq!(project.succeed(&format!("-T cs_6_0 {target} a.hlsl -Fc a.txt")).stdout, "");
        assert_eq!(project.text("a.txt"), listing);
    }
}

#[test]
fn wide_text_has_a_byte_order_mark_and_the_units_of_the_system() {
    let project = Project::new().with("b.hlsl", "#warning größe 🙂\n#include \"a.hlsl\"");
    let line = "-T cs_6_0 b.hlsl -Fo b.cso -Fc b.txt -Fh b.h -Fe b.log";
    project.succeed(line);
    let (binary, texts) = (project.read("b.cso"), ["b.txt", "b.h", "b.log"].map(|name| (name, project.text(name))));
    project.succeed(&format!("{line} -encoding wide"));
    for (name, text) in texts {
        let bytes = project.read(name);
        let decoded = if cfg!(windows) {
            String::from_utf16(&Vec::from_iter(bytes.as_chunks().0.iter().map(|&unit| u16::from_ne_bytes(unit)))).ok()
        } else {
            bytes.as_chunks().0.iter().map(|&unit| char::from_u32(u32::from_ne_bytes(unit))).collect()
        };
        assert_eq!(decoded, Some(format!("\u{feff}{text}")));
    }
    assert!(project.read("b.cso") == binary);
}

#[test]
fn a_directory_with_the_name_of_a_header_is_passed_over() {
    let project = Project::new().with("b.hlsl", "#include \"noise\"").with("noise/.keep", "");
    project.with("lib/noise", crate::SHADER).binary("-T cs_6_0 b.hlsl -I lib");
}

#[test]
fn backslashes_separate_directories_on_every_system() {
    let project = Project::new().with("b.hlsl", r"#include <two\c.h>").with("inc/one/two/c.h", "#include \"./d.h\"");
    let project = project.with("inc/one/two/d.h", crate::SHADER);
    for directory in [r"inc\one", r"inc\one\"] {
        let run = project.succeed(&format!("-T cs_6_0 b.hlsl -H -Fo b.cso -I {directory}"));
        assert_eq!(run.stdout, "inc/one/two/c.h\ninc/one/two/d.h\n");
    }
}

#[test]
fn paths_may_be_longer_than_windows_once_allowed() {
    let folder = "a folder with a long name/".repeat(12);
    let project = Project::new()
        .with(&format!("{folder}b.hlsl"), "#include \"inner/../inner/c.h\"")
        .with(&format!("{folder}inner/c.h"), crate::SHADER)
        .with(&format!("{folder}old.cso"), "old");
    for name in ["old.cso", "new.cso"] {
        project.succeed(&format!("-T cs_6_0 \"{folder}b.hlsl\" -Fo \"{folder}{name}\""));
        assert!(project.read(&format!("{folder}{name}")) == project.binary("-T cs_6_0 a.hlsl"));
    }
}

#[test]
fn preprocessing_takes_each_form_of_output_name() {
    let project = Project::new();
    for (line, name) in
        [("-P a.hlsl", "a.i"), ("-P -Fi b.i a.hlsl", "b.i"), ("-P c.i a.hlsl", "c.i"), ("a.hlsl -P d.i", "d.i")]
    {
        project.succeed(&format!("{line} -DVALUE=42"));
        assert!(project.text(name).contains("Out[0] = 42;"), "{line}");
    }
}

#[test]
fn dependencies_name_every_file_that_was_read() {
    let project =
        Project::new().with("my lib/$1.hlsli", "#include \"../a.hlsl\"").with("b.hlsl", "#include <$1.hlsli>");
    let compile = "-T cs_6_0 -I \"my lib\" b.hlsl";
    let files = " \\\n  b.hlsl \\\n  my\\ lib/$$1.hlsli \\\n  my\\ lib/../a.hlsl\n";
    assert_eq!(project.succeed(&format!("{compile} -M")).stdout, format!("b.hlsl:{files}"));
    project.succeed(&format!("{compile} -MD -Fo b.cso"));
    assert_eq!(project.text("b.d"), format!("b.cso:{files}"));
    assert!(project.read("b.cso").starts_with(b"DXBC"));
    project.succeed(&format!("{compile} -MD -MF other.d -Fh b.h"));
    assert_eq!(project.text("other.d"), format!("b.h:{files}"));
    assert_eq!(project.succeed(&format!("{compile} -H -Fo b.cso")).stdout, "my lib/$1.hlsli\nmy lib/../a.hlsl\n");
}

#[cfg(unix)]
#[test]
fn make_and_ninja_read_awkward_paths_back() {
    use std::fs::File;
    use std::process::Command;
    use std::time::{Duration, SystemTime};

    let header = "größe $1 #2/a b.hlsli";
    let compile = format!("{} -T cs_6_0 b.hlsl -Fo b.cso -MD", crate::HILSA);
    let makefile = format!("b.cso:\n\t{compile}\n-include b.d\n");
    let ninja = format!("rule hilsa\n  command = {compile}\n  depfile = b.d\nbuild b.cso: hilsa\n");
    for (tool, name, rules) in [("make", "Makefile", makefile), ("ninja", "build.ninja", ninja)] {
        let project = Project::new()
            .with(header, crate::SHADER)
            .with("b.hlsl", format!("#include \"{header}\""))
            .with(name, rules);
        let compiles =
            || hilsa_testkit::tools::run(Command::new(tool).current_dir(project.path(""))).unwrap().contains("cs_6_0");
        assert!(compiles() && !compiles(), "{tool}");
        let later = SystemTime::now() + Duration::from_secs(5);
        File::options().write(true).open(project.path(header)).unwrap().set_modified(later).unwrap();
        assert!(compiles(), "{tool}");
    }
}

#[test]
fn parts_can_be_written_apart_and_stripped() {
    let project = Project::new().with("b.hlsl", ROOTED);
    let whole = project.binary("-T cs_6_0 b.hlsl");
    assert!(holds(&whole, b"RTS0") && holds(&whole, b"STAT"));
    let stripped =
        project.binary("-T cs_6_0 b.hlsl -Qstrip_rootsignature -Qstrip_reflect -Frs b.rs -Fre b.re -Fsh b.hash");
    assert!(!holds(&stripped, b"RTS0") && !holds(&stripped, b"STAT"));
    assert!(holds(&project.read("b.re"), b"STAT"));
    assert!(stripped.windows(20).any(|window| window == project.read("b.hash")));
    assert_eq!(project.read("b.rs"), project.binary("-T rootsig_1_1 -E SIGNATURE b.hlsl"));
    assert_ne!(project.read("b.rs"), project.binary("-T rootsig_1_0 -E SIGNATURE b.hlsl"));
}

#[test]
fn debug_information_moves_to_a_database_that_the_binary_names() {
    let project = Project::new().with("b.hlsl", ROOTED).with("c.hlsl", format!("// The same code.\n{ROOTED}"));
    assert!(holds(&project.binary("-T cs_6_0 b.hlsl -Zi"), b"ILDB"));
    let apart = project.binary("-T cs_6_0 b.hlsl -Zi -Fd b.pdb");
    assert!(!holds(&apart, b"ILDB") && holds(&apart, b".pdb"));
    assert!(project.read("b.pdb").starts_with(b"Microsoft C/C++ MSF") && holds(&project.read("b.pdb"), b"ILDB"));

    let hash = |line: &str| {
        project.binary(&format!("-T cs_6_0 {line} -Fsh hash"));
        project.read("hash")
    };
    assert_eq!(hash("b.hlsl"), hash("c.hlsl -Zi"));
    assert_ne!(hash("b.hlsl -Zi -Zss"), hash("c.hlsl -Zi -Zss"));
}

#[test]
fn the_binary_does_not_depend_on_the_folder() {
    let (here, there) = (Project::new(), Project::new());
    for target in ["", "-spirv", "-Zi", "-spirv -Zi"] {
        let line = format!("-T cs_6_0 {target} a.hlsl");
        assert!(here.binary(&line) == there.binary(&line), "{line}");
    }
}

#[test]
fn a_root_signature_from_a_macro_reaches_the_binary_and_the_reflection() {
    let project = Project::new().with("b.hlsl", format!("#define OTHER \"UAV(u0), SRV(t77)\"\n{ROOTED}"));
    project.succeed("-T cs_6_0 b.hlsl -rootsig-define OTHER -Frs b.rs --reflect b.json");
    assert_eq!(project.read("b.rs"), project.binary("-T rootsig_1_1 -E OTHER b.hlsl"));
    assert!(project.text("b.json").contains("77"));
}
