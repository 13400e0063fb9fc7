//! How arguments are read.

use crate::{Project, SHADER};

#[test]
fn every_spelling_gives_the_same_binary() {
    let project = Project::new()
        .with("outer.rsp", "-T cs_6_0\r\n@inner.rsp")
        .with("inner.rsp", "\u{feff}\"-DVALUE=3 + 4\" -spirv -fvk-u-shift 5 0");
    let expected = project.binary("-T cs_6_0 -E main -D VALUE=7 -HV 2021 -spirv -fvk-u-shift 5 0 a.hlsl");
    for line in [
        "/T cs_6_0 /Emain /DVALUE=7 /nologo -spirv -fvk-u-shift 5 all a.hlsl",
        "a.hlsl -Tcs_6_0 -E \"\" -D \"\" \"\" \"-HV 2021\" \"-D VALUE=7\" -spirv \"-fvk-u-shift 5 0\"",
        "-T ps_6_0 -T cs_6_0 -Od -O3 -DVALUE=7 -spirv -vkbr u0 0 5 0 -Wno-such-warning a.hlsl",
        "@outer.rsp a.hlsl",
    ] {
        assert!(project.binary(line) == expected, "{line}");
    }
    assert!(project.binary("-T cs_6_0 -D VALUE=8 -spirv -fvk-u-shift 5 0 a.hlsl") != expected);
}

#[test]
fn an_absolute_path_that_looks_like_an_option_is_an_input() {
    let files = hilsa::Memory::from_iter([("/Data/a.hlsl", SHADER)]);
    let command = hilsa::CommandLine::parse(&["/Tcs_6_0", "/Data/a.hlsl", "/Ilib/noise"], &files).unwrap();
    assert_eq!(command.options.input.as_os_str(), "/Data/a.hlsl");
    assert_eq!(command.options.include_dirs, [std::path::Path::new("lib/noise")]);
    assert!(command.options.defines.is_empty());
}

#[test]
fn a_path_is_no_value_of_an_option_that_takes_none() {
    for name in ["/jenkins/a.hlsl", "/Engine/a.hlsl", "/Tools/a.hlsl", "/Water/a.hlsl", "/external/a.hlsl"] {
        let arguments = ["/Tcs_6_0", "/j2", name, "/DHALF=1/2", "-select-validator internal"];
        let command = hilsa::CommandLine::parse(&arguments, &hilsa::Memory::default()).unwrap();
        assert_eq!((command.options.input.to_str(), command.jobs), (Some(name), Some(2)));
        assert_eq!(command.options.defines, [("HALF".into(), "1/2".into())]);
    }
}

#[test]
fn mistakes_are_named() {
    let project = Project::new().with("loop.rsp", "@loop.rsp");
    for (line, words) in [
        ("", "no input file"),
        ("a.hlsl", "no target profile"),
        ("-T cs_6_0 b.hlsl", "cannot read `b.hlsl`"),
        ("-T cs_6_0 a.hlsl b.hlsl", "both inputs"),
        ("a.hlsl -T", "`-T` needs PROFILE"),
        ("-T cs_6_10 a.hlsl", "shader model 6.10 is a preview"),
        ("-T cs_6_11 a.hlsl", "the latest shader model is 6.9"),
        ("-T ps_5_0 a.hlsl", "DXBC"),
        ("-T ms_6_4 a.hlsl", "shader model 6.5"),
        ("-T xs_6_0 a.hlsl", "is unknown"),
        ("-T cs_6_0 a.hlsl -sprv", "unknown option `-sprv`"),
        ("-T cs_6_0 a.hlsl -metal", "`-metal` is not supported"),
        ("-T cs_6_0 a.hlsl -select-validator mine", "found `mine`"),
        ("a.hlsl --host-header a.h --host-prefix a::b", "not an identifier"),
        ("-T cs_6_0 a.hlsl -HV 2015", "found `2015`"),
        ("-T cs_6_0 a.hlsl -fvk-t-shift -1 0", "found `-1`"),
        ("-T cs_6_0 a.hlsl -fspv-target-env=", "needs ENV"),
        ("-T cs_6_0 a.hlsl -enable-16bit-types", "shader model 6.2"),
        ("-T cs_6_0 a.hlsl -Fh a.h -Vn \"x[1]; int y\"", "not an identifier"),
        ("-T cs_6_0 a.hlsl -spirv -Fre a.bin", "`-Fre` cannot go with `-spirv`"),
        ("-T cs_6_0 a.hlsl -exports main", "need a library profile"),
        ("-T lib_6_3 a.hlsl -exports a=absent", "names `absent`, which is not defined"),
        ("-T lib_6_3 a.hlsl -exports a,a=main", "gives the name `a` twice"),
        ("-T lib_6_3 a.hlsl -exports =main", "not the plain name"),
        ("@missing.rsp", "cannot read response file"),
        ("@loop.rsp", "nested more than"),
    ] {
        project.fail(line, words);
    }
    assert_eq!(project.names(), ["a.hlsl", "loop.rsp"]);
}

#[test]
fn unknown_options_can_be_allowed() {
    Project::new().binary("-T cs_6_0 a.hlsl -from-the-future -Qunused-arguments");
}

#[test]
fn help_and_version_need_no_input() {
    let project = Project::new();
    for line in ["--help", "-help", "/?"] {
        assert!(project.succeed(line).stdout.contains("-fvk-t-shift SHIFT SPACE"));
    }
    assert_eq!(project.succeed("--version").stdout, format!("hilsa {}\n", hilsa::VERSION));
}
