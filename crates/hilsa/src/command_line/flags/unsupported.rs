//! DXC's flags that do nothing here. One that would change what a build gets is refused, never passed over.

use crate::command_line::flag::{Flag, ignored, refused};

const TUNES_LLVM: &str = "It tunes DXC's own passes.";
const NOT_FOR_DXC: &str = "DXC's compiler does not act on it either.";

pub const IGNORED: &[Flag] = &[
    ignored(&["-nologo", "-verbose", "-v"], "", "There is no banner, and nothing more to say."),
    ignored(&["-Wall", "--all-warnings"], "", "The usual warnings are on by default."),
    ignored(&["-fdiagnostics-show-option", "-fno-diagnostics-show-option"], "", "A warning always shows its name."),
    ignored(&["-Ges", "-no-legacy-cbuf-layout", "-not_use_legacy_cbuf_load"], "", NOT_FOR_DXC),
    ignored(&["-Qsource_in_debug_module"], "", "With `-Zi`, the source is always in the debug module."),
    ignored(&["-Qstrip_reflect_from_dxil"], "", "Reflection is always in a part of its own."),
    ignored(&["-fspv-use-emulated-heap"], "", "Descriptor heaps are always arrays of descriptors."),
    ignored(
        &["-fspv-reduce-load-size", "-fspv-fix-func-call-arguments"],
        "",
        "Only the members that are used are loaded, and every call is inlined.",
    ),
    ignored(&["-fspv-max-id"], "ID", "Ids are always dense."),
    ignored(&["-disable-exception-handling", "-fdisable-loc-tracking"], "", "It is about DXC's own workings."),
    ignored(
        &[
            "-enable-lifetime-markers",
            "-disable-lifetime-markers",
            "-force-zero-store-lifetimes",
            "-fnew-inlining-behavior",
        ],
        "",
        TUNES_LLVM,
    ),
    ignored(&["-opt-enable", "-opt-disable", "-memdep-block-scan-limit"], "VALUE", TUNES_LLVM),
    ignored(&["-opt-select"], "PASS VARIANT", TUNES_LLVM),
    ignored(&["-Oconfig="], "PASSES", "It chooses passes of SPIRV-Tools, which hilsa does not run."),
    ignored(&["-ignore-opt-semdefs"], "", "There are no semantic defines."),
    ignored(&["-ignore-semdef", "-override-semdef"], "VALUE", "There are no semantic defines."),
];

const REWRITER: &[&str] = &[
    "-unchanged",
    "-skip-fn-body",
    "-skip-static",
    "-global-extern-by-default",
    "-keep-user-macro",
    "-extract-entry-uniforms",
    "-remove-unused-globals",
    "-remove-unused-functions",
    "-line-directive",
    "-decl-global-cb",
];

const CLANG_SWITCHES: &[&str] = &[
    "-d",
    "-funsafe-math-optimizations",
    "-fno-unsafe-math-optimizations",
    "-fassociative-math",
    "-fno-associative-math",
    "-fno-reciprocal-math",
    "-fsigned-zeros",
    "-fhonor-nans",
    "-fno-honor-nans",
    "-fhonor-infinities",
    "-fno-honor-infinities",
];

const CLANG_SETTINGS: &[&str] = &[
    "-fconstexpr-depth=",
    "-fconstexpr-steps=",
    "-fconstexpr-backtrace-limit=",
    "-fdiagnostics-show-category=",
    "-flimited-precision=",
];

const USE_DUMP_IR: &str = "It shows DXC's insides; `--dump-ir` shows hilsa's.";
const LEFT_FROM_CLANG: &str = "DXC lists this option of Clang's, but does not take it.";

pub const REFUSED: &[Flag] = &[
    refused(&["-recompile"], "", "Compile the source again instead."),
    refused(
        &["-Qpdb_in_private", "-Qkeep_reflect_in_dxil"],
        "",
        "Debug information and reflection are always in parts of their own.",
    ),
    refused(&["-import-binding-table", "-binding-table-define"], "TABLE", "Bind resources with `register`."),
    refused(&["-fspv-use-descriptor-heap"], "", "Descriptor heaps are always arrays of descriptors."),
    refused(&["-metal"], "", "The targets are DXIL and SPIR-V."),
    refused(&["-preserve-intermediate-values"], "", "`-Od -Zi` keeps the value of each variable."),
    refused(&["-Cc", "-Ni", "-No", "-Lx"], "", "The listing has one form."),
    refused(
        &[
            "-ast-dump",
            "-ast-dump-implicit",
            "-fcgl",
            "-Odump",
            "-print-before-all",
            "-print-after-all",
            "-fspv-print-all",
            "-skip-serialization",
        ],
        "",
        USE_DUMP_IR,
    ),
    refused(&["-print-before", "-print-after"], "PASS", USE_DUMP_IR),
    refused(&["-ftime-trace"], "", "`--time-report` shows the time of each phase."),
    refused(&["-ftime-trace=", "-ftime-trace-granularity="], "VALUE", "`--time-report` shows the time of each phase."),
    refused(&["-external", "-external-fn"], "NAME", "hilsa loads no other compiler."),
    refused(&["-verify"], "", "It is for DXC's own tests."),
    refused(REWRITER, "", "It belongs to DXC's source rewriter."),
    refused(CLANG_SWITCHES, "", LEFT_FROM_CLANG),
    refused(CLANG_SETTINGS, "VALUE", LEFT_FROM_CLANG),
];
