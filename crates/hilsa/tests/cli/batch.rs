//! `--batch`.

use crate::Project;

#[test]
fn outputs_are_those_of_single_compiles() {
    let list = "# Both targets.\n\n\
                a.hlsl -D A={0,1,2} -DB={10,20} \"-DVALUE=A + B\" -Fo {A}-{B}.cso\n\
                a.hlsl -spirv -Fo a.spv\n";
    let project = Project::new().with("list", list);
    assert!(project.succeed("--batch list -T cs_6_0 -j 3").stderr.starts_with("7 compiled, 0 failed"));
    for (a, b) in [(0, 10), (0, 20), (1, 10), (1, 20), (2, 10), (2, 20)] {
        assert!(
            project.read(&format!("{a}-{b}.cso")) == project.binary(&format!("-T cs_6_0 a.hlsl -DVALUE={}", a + b))
        );
    }
    assert!(project.read("a.spv") == project.binary("-T cs_6_0 a.hlsl -spirv"));
}

#[test]
fn it_carries_on_past_failures_and_reports_them_in_order() {
    let project = Project::new().with("list", "-T cs_6_0 a.hlsl -D VALUE={one,2,three,4,five} -Fo {VALUE}.cso");
    let messages = |threads| {
        let stderr = project.fail(&format!("--batch list -j{threads}"), "list:1 with VALUE=three failed").stderr;
        stderr.split_once("2 compiled, 3 failed").unwrap().0.to_owned()
    };
    assert_eq!(messages(1), messages(5));
    assert_eq!(project.names(), ["2.cso", "4.cso", "a.hlsl", "list"]);
}

#[test]
fn a_bad_list_is_refused_before_anything_is_written() {
    for (line, words) in [
        ("a.hlsl -Fo ./first.cso", "list:1 and list:2 both write `./first.cso`"),
        ("a.hlsl -D VALUE={1,2} -Fo same.cso", "list:2 with VALUE=1 and list:2 with VALUE=2 both write"),
        ("a.hlsl -Fo b -Fc ./b", "list:2: two outputs are named `./b`"),
        ("./first.cso -Fo second.cso", "list:1 writes `./first.cso`, which is the input of list:2"),
        ("a.hlsl -sprv", "list:2: unknown option"),
        ("\"a.hlsl", "list:2: a quote is never closed"),
        ("--batch other", "must be a compile"),
    ] {
        let project = Project::new().with("list", format!("a.hlsl -Fo first.cso\n{line}"));
        project.fail("-T cs_6_0 --batch list", words);
        assert_eq!(project.names(), ["a.hlsl", "list"]);
    }
}

#[test]
fn compiles_may_share_a_directory_of_debug_databases() {
    let project = Project::new().with("pdb/.keep", "").with("list", "a.hlsl -D VALUE={1,2} -Fo {VALUE}.cso");
    project.succeed("--batch list -T cs_6_0 -Zi -Fd pdb/");
    assert_eq!(std::fs::read_dir(project.path("pdb")).unwrap().count(), 3);
}

#[test]
fn a_line_may_end_in_any_way() {
    let project = Project::new().with("list", "# CR\ra.hlsl -Fo 1\r\na.hlsl -Fo 2\n\ra.hlsl -E none -Fo 3\r");
    project.fail("--batch list -T cs_6_0", "list:5 failed");
    assert_eq!(project.names(), ["1", "2", "a.hlsl", "list"]);
}

#[test]
fn one_option_gives_every_compile_a_dependency_file() {
    let project = Project::new().with("list", "a.hlsl -D VALUE={1,2} -Fo {VALUE}.cso\na.hlsl -Fo 3.cso -MF own");
    project.succeed("--batch list -T cs_6_0 -MD");
    assert_eq!(project.names(), ["1.cso", "1.cso.d", "2.cso", "2.cso.d", "3.cso", "a.hlsl", "list", "own"]);
    assert_eq!(project.text("2.cso.d"), "2.cso: \\\n  a.hlsl\n");

    let project = project.with("list", "a.hlsl -Fo 1.cso -MD");
    project.succeed("--batch list -T cs_6_0");
    assert_eq!(project.text("a.d"), "1.cso: \\\n  a.hlsl\n");
}

#[test]
fn no_compile_replaces_what_another_reads() {
    let list = "a.hlsl -Fo later.hlsli\na.hlsl -Fo list\na.hlsl -Fo stale\nb.hlsl -Fo b.cso";
    let project = Project::new()
        .with("list", list)
        .with("stale", "text")
        .with("later.hlsli", crate::SHADER)
        .with("b.hlsl", "#include \"later.hlsli\"");
    let run = project.fail("--batch list -T cs_6_0 -j1", "`later.hlsli`: it is one of the source files");
    assert!(run.stderr.contains("2 compiled, 2 failed"), "{}", run.stderr);
    assert_eq!([project.text("later.hlsli"), project.text("list")], [crate::SHADER, list]);
    assert_eq!(project.read("stale"), project.read("b.cso"));
    assert_eq!(project.names(), ["a.hlsl", "b.cso", "b.hlsl", "later.hlsli", "list", "stale"]);
}

#[cfg(target_os = "linux")]
#[test]
fn it_goes_on_when_nobody_reads_its_messages() {
    let values = Vec::from_iter((0..50).map(|value| value.to_string())).join(",");
    let project = Project::new().with("list", format!("a.hlsl -E none\na.hlsl -D VALUE={{{values}}} -Fo {{VALUE}}"));
    let (_, closed) = std::io::pipe().unwrap();
    let mut command = std::process::Command::new(crate::HILSA);
    let run = project.launch(command.args(["--batch", "list", "-Tcs_6_0", "-j1"]).stderr(closed));
    assert_eq!((run.status, project.names().len()), (Some(1), 2 + 50));
}

#[test]
fn a_compilation_database_holds_command_lines_that_run_alone() {
    let project =
        Project::new().with("list", "a.hlsl -D VALUE={1,bad} \"-DTEXT=\\\"a b\\\"\" -Wno-conversion -Fo {VALUE}.cso");
    project.fail("--batch list -j2 /T cs_6_0 -MJ all.json", "1 compiled, 1 failed");
    let all: serde_json::Value = serde_json::from_slice(&project.read("all.json")).unwrap();
    let first =
        ["hilsa", "-T", "cs_6_0", "a.hlsl", "-D", "VALUE=1", "-D", "TEXT=\"a b\"", "-Wno-conversion", "-Fo", "1.cso"];
    assert_eq!(all[0]["arguments"], serde_json::json!(first));
    assert_eq!((all.as_array().unwrap().len(), all[1]["file"].as_str()), (2, Some("a.hlsl")));
    assert!(std::path::Path::new(all[1]["directory"].as_str().unwrap()).join("list").is_file());

    project.succeed("-T cs_6_0 a.hlsl -Fo a.cso -MJ one.json");
    assert!(project.read("one.json").starts_with(b"[\n{"));
    project.fail("-T cs_6_0 a.hlsl -Fo a.cso -MJ a.hlsl", "one of the source files");
    project.fail("-T cs_6_0 a.hlsl -Fo a.cso -MJ a.cso", "two outputs are named");
}

#[test]
fn it_makes_folders_and_leaves_unchanged_outputs_alone() {
    let list = "a.hlsl -Fo out/deep/a.cso -Fe logs/a\nb.hlsl -Fo out/b.cso";
    let project = Project::new().with("list", list).with("b.hlsl", crate::SHADER);
    project.succeed("--batch list -T cs_6_0 -MD");
    let outputs = ["out/deep/a.cso", "out/deep/a.cso.d", "logs/a", "out/b.cso.d", "out/b.cso"];
    outputs.iter().for_each(|name| project.backdate(name));
    let project = project.with("b.hlsl", crate::SHADER.replace("VALUE 1", "VALUE 2"));
    project.succeed("--batch list -T cs_6_0 -MD");
    assert_eq!(outputs.map(|name| project.is_backdated(name)), [true, true, true, true, false]);

    project.succeed("-T cs_6_0 a.hlsl -Fo out/deep/a.cso");
    assert!(!project.is_backdated("out/deep/a.cso"), "Make needs a lone compile's output to be new");
    let project = project.with("list", "a.hlsl -Fo new/a.cso\na.hlsl -Fo ./new/deep/../a.cso");
    project.fail("--batch list -T cs_6_0", "both write");
}

#[test]
fn a_mistake_that_compiles_share_is_printed_once() {
    let project = Project::new()
        .with("common.h", "int f() { return tpyo; }")
        .with("b.hlsl", format!("#include \"common.h\"\n{}", crate::SHADER))
        .with("list", "b.hlsl -D VALUE={1,2,own} -Fo {VALUE}.cso");
    let stderr = project.fail("--batch list -T cs_6_0", "common.h:1:18: note: 3 compiles had this error: ").stderr;
    assert_eq!(stderr.matches("common.h:1:18: error:").count(), 1, "{stderr}");
    let failures = Vec::from_iter(stderr.lines().filter(|line| line.ends_with("failed")));
    assert_eq!(failures, ["list:1 with VALUE=1 failed", "list:1 with VALUE=own failed"]);
    assert!(stderr.lines().last().unwrap().starts_with("0 compiled, 3 failed"));

    let stderr = project.fail("--batch list -T cs_6_0 -fdiagnostics-format=json", "3 compiles had").stderr;
    let severity = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["severity"].to_string();
    assert_eq!(Vec::from_iter(stderr.lines().map(severity)), ["\"error\"", "\"error\"", "\"note\""]);
}
