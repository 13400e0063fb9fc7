//! Options that read and edit compiled shaders.

use hilsa_testkit::tools;

use crate::Project;

/// Has `a.cso`, with debug information, and root signatures that fit it and that do not.
fn project() -> Project {
    let project = Project::new().with("roots.hlsl", "#define GOOD \"UAV(u0)\"\n#define BAD \"UAV(u1)\"");
    project.succeed("-T cs_6_0 a.hlsl -Zi -Fo a.cso");
    project.succeed("-T rootsig_1_1 roots.hlsl -E GOOD -Fo good.rs");
    project.succeed("-T rootsig_1_1 roots.hlsl -E BAD -Fo bad.rs");
    project
}

#[test]
fn a_stored_binary_is_listed_and_taken_apart() {
    let project = project();
    project.succeed("-T cs_6_0 a.hlsl -spirv -Fo a.spv");
    for (name, code) in [("a.cso", "dx.op.bufferStore"), ("a.spv", "OpStore")] {
        assert!(project.succeed(&format!("-dumpbin {name}")).stdout.contains(code));
        assert!(project.binary(&format!("-dumpbin {name}")) == project.read(name));
    }
    project.succeed("-T cs_6_0 a.hlsl -Zi -Fsh compiled.hash");
    let stripped = project.binary("-dumpbin a.cso -Qstrip_debug -Fd a.pdb -Fsh stored.hash");
    assert!(stripped.len() < project.read("a.cso").len());
    assert_eq!(project.read("stored.hash"), project.read("compiled.hash"));
    assert!(project.succeed("-dumpbin a.pdb").stdout.contains("dx.op.bufferStore"));
    assert_eq!(project.succeed("-dumpbin a.cso -M").stdout, "a.cso: \\\n  a.cso\n");
}

#[test]
fn a_root_signature_is_set_verified_and_extracted() {
    let project = project();
    for input in ["-dumpbin a.cso", "-T cs_6_0 a.hlsl"] {
        project.succeed(&format!("{input} -setrootsignature good.rs -Fo rooted.cso -Frs beside.rs"));
        assert_eq!(project.binary("-dumpbin rooted.cso -extractrootsignature"), project.read("good.rs"));
        assert_eq!(project.read("beside.rs"), project.read("good.rs"));
        project.fail(&format!("{input} -setrootsignature bad.rs -Fo rooted.cso"), "with `bad.rs`");
        if cfg!(target_os = "linux") {
            tools::check_dxil(&project.path("rooted.cso")).unwrap();
        }
    }
    let run = project.succeed("a.cso -verifyrootsignature good.rs");
    assert_eq!(run.stdout, "root signature verification succeeded.\n");
    assert_eq!(project.fail("a.cso -verifyrootsignature bad.rs", "`a.cso` with `bad.rs`").stdout, "");
}

#[test]
fn private_data_is_stored_and_removed_in_place() {
    let project = project().with("notes", b"\xFF\0any");
    let original = project.read("a.cso");
    project.succeed("-dumpbin a.cso -setprivate notes -Fo a.cso");
    project.succeed("-dumpbin a.cso -getprivate copy");
    assert_eq!(project.read("copy"), project.read("notes"));
    project.succeed("-dumpbin a.cso -Qstrip_priv -getprivate again -Fo a.cso");
    assert_eq!(project.read("again"), project.read("notes"));
    assert!(project.read("a.cso") == original);
}

#[test]
fn libraries_are_linked_and_count_as_inputs() {
    let project = Project::new()
        .with("shader.hlsl", "float mode(); [shader(\"pixel\")] float main() : SV_Target { return mode() * 2; }")
        .with("mode.hlsl", "export float mode() { return 21; }")
        .with("list", "-T lib_6_3 mode.hlsl -Fo mode.dxil\n-link -T ps_6_0 shader.dxil;mode.dxil -Fo b.cso");
    project.succeed("-T lib_6_3 shader.hlsl -Fo shader.dxil");
    project.succeed("-T lib_6_3 mode.hlsl -Fo mode.dxil");
    let link = "-link -T ps_6_0 shader.dxil;mode.dxil;";
    assert!(project.succeed(link).stdout.contains("float 4.200000e+01"));
    project.succeed(&format!("{link} -Fo b.cso -MF b.d"));
    assert_eq!(project.text("b.d"), "b.cso: \\\n  shader.dxil \\\n  mode.dxil\n");
    project.fail(&format!("{link} -Fo mode.dxil"), "one of the source files");
    project.fail(&format!("{link}a.hlsl"), "a.hlsl");
    project.fail(&format!("{link}absent"), "cannot read `absent`");
    project.fail("-link shader.dxil", "no target profile");
    project.fail("--batch list", "writes `mode.dxil`, which is the input of list:2");
}

#[test]
fn mistakes_are_named_and_cost_no_file() {
    let project =
        project().with("list", "-T cs_6_0 a.hlsl -Fo good.rs\n-dumpbin a.cso -setrootsignature good.rs -Fo b");
    let files = || project.names().into_iter().map(|name| project.read(&name)).collect::<Vec<_>>();
    let before = files();
    for (line, words) in [
        ("-dumpbin a.hlsl", "`a.hlsl`: "),
        ("-dumpbin absent", "cannot read `absent`"),
        ("-dumpbin a.cso -getprivate copy", "no private data"),
        ("-dumpbin a.cso -extractrootsignature -Fo b", "no root signature"),
        ("-dumpbin a.cso -extractrootsignature", "needs `-Fo`"),
        ("-dumpbin a.cso -P", "need source"),
        ("-dumpbin a.cso -Fc a.cso", "one of the source files"),
        ("-dumpbin a.cso -extractrootsignature -setrootsignature good.rs -Fo a.cso", "one of the source files"),
        ("-dumpbin a.cso -setrootsignature good.rs -Fo good.rs", "one of the source files"),
        ("-T cs_6_0 a.hlsl -spirv -setprivate good.rs -Fo b", "cannot go with `-spirv`"),
        ("--batch list", "writes `good.rs`, which is the input of list:2"),
    ] {
        project.fail(line, words);
    }
    assert!(files() == before);
}
