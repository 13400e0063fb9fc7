//! The flags that both targets share.

use hilsa_core::{LanguageVersion, Majorness, Target};

use crate::command_line::flag::{Flag, choice, number, parsed, switch, text};
use crate::command_line::{Action, DiagnosticFormat, Draft, Product};
use crate::reflect::HostLanguage;
use crate::{Denormals, FlowControl};

pub const INPUT: &[Flag] = &[
    parsed(
        &["-T"],
        "PROFILE",
        "`cs`, `vs`, `ps`, `gs`, `hs`, `ds`, `ms`, `as` or `lib` with `_6_0` to `_6_8`; `rootsig_1_0`; `rootsig_1_1`.",
        |draft, values| {
            values[0].parse().map(|profile| draft.profile = Some(profile)).map_err(|error| error.to_string())
        },
    ),
    text(&["-E"], "NAME", "The entry point. The default is `main`.", |draft, name| {
        draft.options().entry = if name.is_empty() { "main" } else { name }.into();
    }),
    switch(&["-spirv"], "Makes SPIR-V instead of DXIL.", |draft| draft.options().target = Target::Spirv),
    text(&["-D"], "NAME[=TEXT]", "Defines a macro, as 1 if no text is given.", |draft, definition| {
        let (name, text) = definition.split_once('=').unwrap_or((definition, "1"));
        draft.options().defines.extend((!definition.is_empty()).then(|| (name.into(), text.into())));
    }),
    text(&["-I"], "DIRECTORY", "Adds a directory to search for includes.", |draft, path| {
        draft.options().include_dirs.push(path.into())
    }),
    parsed(
        &["-encoding"],
        "ENCODING",
        "Writes the files of `-Fc`, `-Fe`, `-Fh` and `-P` as `utf8` (the default) or `wide`: `utf16` on Windows, `utf32` elsewhere.",
        |draft, values| {
            let choices = [("utf8", false), ("wide", true), (if cfg!(windows) { "utf16" } else { "utf32" }, true)];
            choice(values[0], &choices).map(|is_wide| draft.command.wide_text = is_wide)
        },
    ),
    text(&["--batch"], "FILE", "Runs each command line in a file, on every core.", |draft, path| {
        draft.command.action = Action::Batch(path.into());
    }),
    parsed(&["-j"], "COUNT", "How many compiles `--batch` runs at once.", |draft, values| {
        draft.command.jobs = Some(number::<usize>(values[0])?).filter(|&count| count > 0);
        Ok(())
    }),
    switch(&["--watch"], "Keeps `--batch` running, and builds again what a saved file affects.", |draft| {
        draft.command.watches = true;
    }),
    parsed(&["--cache"], "DIRECTORY", "Keeps work there for later runs.", |draft, values| {
        draft.command.caching.folder = Some(values[0]).filter(|path| !path.is_empty()).map(Into::into);
        Ok(())
    }),
    parsed(
        &["--cache-size"],
        "MEGABYTES",
        "How much that directory may hold. The default is 1024.",
        |draft, values| {
            draft.command.caching.max_bytes = number::<u64>(values[0])?.saturating_mul(1 << 20);
            Ok(())
        },
    ),
    switch(&["--help", "-?", "--help-hidden"], "Lists the options.", |draft| draft.command.action = Action::Help),
    switch(&["--version"], "Prints the version.", |draft| draft.command.action = Action::Version),
];

pub const OUTPUT: &[Flag] = &[
    text(&["-Fo"], "FILE", "The binary.", |draft, path| draft.write(Product::Object, path)),
    text(&["-Fh"], "FILE", "The binary as an array in a C header.", |draft, path| draft.write(Product::Header, path)),
    parsed(
        &["-Vn"],
        "NAME",
        "The name of that array. The default is `g_` and the entry point's name.",
        |draft, values| {
            let is_identifier = |part: &str| {
                part.starts_with(|c: char| !c.is_numeric()) && part.chars().all(|c| c.is_alphanumeric() || c == '_')
            };
            draft.command.header_variable = Some(values[0].into());
            if values[0].split("::").all(is_identifier) {
                Ok(())
            } else {
                Err(format!("`{}` is not an identifier", values[0]))
            }
        },
    ),
    text(
        &["-Fc"],
        "FILE",
        "A listing of signatures, buffers, bindings and code. It is printed if nothing else is asked for.",
        |draft, path| {
            draft.write(Product::Listing, path);
        },
    ),
    text(&["--reflect"], "FILE", "Entry points, resources, bindings and layouts as JSON.", |draft, path| {
        draft.write(Product::Reflection, path)
    }),
    switch(&["--layout"], "Draws each constant buffer's rows, and lists the bindings.", |draft| {
        draft.write(Product::Layouts, "-")
    }),
    parsed(
        &["--host-header"],
        "FILE",
        "Structs that match the buffers, for C and C++ (`.h`) or Rust (`.rs`).",
        |draft, values| {
            let language =
                HostLanguage::of_path(values[0].as_ref()).ok_or("the file's name must end in `.h`, `.hpp` or `.rs`")?;
            draft.write(Product::HostHeader(language), values[0]);
            Ok(())
        },
    ),
    parsed(
        &["--host-prefix"],
        "NAME",
        "Starts every name in that header, so that those of several shaders can be included together.",
        |draft, values| {
            let prefix = values[0];
            draft.command.host.prefix = Some(prefix.into());
            let is_word = prefix.starts_with(|c: char| c.is_ascii_alphabetic())
                && prefix.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if is_word { Ok(()) } else { Err(format!("`{prefix}` is not an identifier that starts with a letter")) }
        },
    ),
    switch(&["--host-constants"], "Adds enums and `static const` numbers to that header.", |draft| {
        draft.command.host.constants = true
    }),
    switch(
        &["-P", "-Po"],
        "Only preprocesses, to the file that `-Fi` names or else to the input with the extension `.i`.",
        |draft| {
            draft.preprocess_at = Some(draft.inputs.len());
        },
    ),
    text(&["-Fi"], "FILE", "Where `-P` writes.", |draft, path| draft.write(Product::Text, path)),
    switch(&["-M"], "Prints a Make rule that lists the files read.", |draft| {
        draft.write_by_default(Product::Dependencies, "-")
    }),
    switch(&["-MD"], "Writes that rule to the input's name with the extension `.d`.", |draft| {
        draft.dependencies_beside_input = true
    }),
    text(&["-MF"], "FILE", "Writes that rule to a file.", |draft, path| draft.write(Product::Dependencies, path)),
    text(&["-MJ"], "FILE", "Writes the command line, or all of a batch, as `compile_commands.json`.", |draft, path| {
        draft.command.compilation_database = Some(path.into())
    }),
    switch(&["-H", "-Vi"], "Prints the path of each included file.", |draft| draft.write(Product::Includes, "-")),
    switch(&["--dump-ir"], "Prints hilsa's IR before and after optimisation, on the standard error.", |draft| {
        draft.options().dump_ir = true
    }),
    switch(&["--time-report", "-ftime-report"], "Prints how long each phase took, on the standard error.", |draft| {
        draft.command.reporting.timings = true;
    }),
];

const VERSIONS: &[(&str, LanguageVersion)] = &[
    ("2016", LanguageVersion::V2016),
    ("2017", LanguageVersion::V2017),
    ("2018", LanguageVersion::V2018),
    ("2021", LanguageVersion::V2021),
    ("202x", LanguageVersion::V202x),
];

pub const LANGUAGE: &[Flag] = &[
    parsed(
        &["-HV"],
        "VERSION",
        "`2016`, `2017`, `2018`, `2021` (the default) or `202x`, which is also the strict mode.",
        |draft, values| choice(values[0], VERSIONS).map(|version| draft.version = Some(version)),
    ),
    switch(&["-enable-16bit-types"], "`half` and the `min16` types have 16 bits. Needs shader model 6.2.", |draft| {
        draft.options().language.native_16bit = true;
    }),
    switch(&["-Zpr"], "Matrices are row-major unless they say otherwise.", |draft| {
        draft.options().language.majorness = Majorness::Row
    }),
    switch(&["-Zpc"], "Matrices are column-major unless they say otherwise, as they are by default.", |draft| {
        draft.options().language.majorness = Majorness::Column;
    }),
    switch(&["-Gec"], "HLSL 2016 with writable uniforms and Direct3D 9's semantics.", |draft| {
        draft.options().language.writable_uniforms = true;
        draft.options().interface.legacy_semantics = true;
    }),
    switch(
        &["-fhlsl-strict-availability"],
        "Checks the stage and shader model of intrinsics in unused functions too.",
        |draft| {
            draft.options().language.strict_availability = true;
        },
    ),
    parsed(
        &["-default-linkage"],
        "LINKAGE",
        "`external` makes a library export every function that is not `static`; `internal` does not.",
        |draft, values| {
            choice(values[0], &[("internal", false), ("external", true)])
                .map(|all| draft.options().language.export_by_default = all)
        },
    ),
    switch(
        &["-enable-payload-qualifiers"],
        "Payload access qualifiers count, as they do from shader model 6.7 on.",
        |draft| {
            draft.options().interface.payload_qualifiers = Some(true);
        },
    ),
    switch(&["-disable-payload-qualifiers"], "Payload access qualifiers have no effect.", |draft| {
        draft.options().interface.payload_qualifiers = Some(false);
    }),
    switch(&["-flegacy-macro-expansion"], "Expands the operands of `##` before pasting them, as FXC does.", |draft| {
        draft.options().language.legacy_macro_expansion = true;
    }),
    switch(&["-ignore-line-directives"], "`#line` has no effect.", |draft| {
        draft.options().language.ignore_line_directives = true
    }),
];

const DENORMALS: &[(&str, Denormals)] =
    &[("any", Denormals::Any), ("preserve", Denormals::Preserve), ("ftz", Denormals::FlushToZero)];

pub const CODE: &[Flag] = &[
    switch(&["-O3", "-O2", "-O1"], "Optimises, as by default. There is one level.", |draft| {
        draft.options().optimize = true
    }),
    switch(&["-Od", "-O0"], "Does only what is needed to make the output legal.", |draft| {
        draft.options().optimize = false
    }),
    switch(&["-Gis"], "Forbids every rewrite that could change a floating-point value.", |draft| {
        draft.options().ieee_strict = true
    }),
    switch(&["-Gfa"], "Takes each `if` and `switch` without an attribute as `[flatten]`.", |draft| {
        draft.options().flow_control = Some(FlowControl::Avoid)
    }),
    switch(&["-Gfp"], "Takes each `if` and `switch` without an attribute as `[branch]`.", |draft| {
        draft.options().flow_control = Some(FlowControl::Prefer)
    }),
    switch(&["-Zi"], "Adds debug information: the source, lines, and in DXIL the variables.", |draft| {
        (draft.options().debug_info, draft.options().dxil.slim_debug) = (true, false)
    }),
    switch(&["-Zs"], "The same, but `-Fd` gets only the source and the arguments, and DXIL nothing.", |draft| {
        (draft.options().debug_info, draft.options().dxil.slim_debug) = (true, true)
    }),
    parsed(&["-denorm"], "MODE", "What becomes of denormal floats: `any`, `preserve` or `ftz`.", |draft, values| {
        choice(values[0], DENORMALS).map(|mode| draft.options().denormals = Some(mode))
    }),
    parsed(
        &["-auto-binding-space"],
        "SPACE",
        "The space or set of resources that name none. A DXIL library binds them only with this.",
        |draft, values| number(values[0]).map(|space| draft.options().bindings.default_space = Some(space)),
    ),
];

const FORMATS: &[(&str, DiagnosticFormat)] = &[
    ("clang", DiagnosticFormat::Clang),
    ("msvc", DiagnosticFormat::Msvc),
    ("msvc-fallback", DiagnosticFormat::Msvc),
    ("vi", DiagnosticFormat::Vi),
    ("json", DiagnosticFormat::Json),
];

pub const DIAGNOSTICS: &[Flag] = &[
    text(
        &["-W"],
        "[no-][error=]NAME",
        "Shows a warning, hides it, or makes it an error or not. An unknown name has no effect.",
        warning,
    ),
    switch(&["-WX", "-Werror"], "Makes errors of the warnings that DXC also gives.", |draft| {
        draft.options().warnings.dxc_warnings_are_errors = true;
    }),
    switch(&["-no-warnings", "-w", "-Wno-everything"], "Shows no warnings.", |draft| {
        draft.options().warnings.silence_all = true
    }),
    parsed(&["-fdiagnostics-format="], "FORMAT", "`clang` (the default), `msvc`, `vi` or `json`.", |draft, values| {
        choice(values[0], FORMATS).map(|format| draft.command.reporting.format = format)
    }),
    switch(&["-fdiagnostics-color", "-fcolor-diagnostics"], "Uses colour, on a terminal or not.", |draft| {
        draft.command.reporting.colour = Some(true)
    }),
    parsed(&["-fdiagnostics-color="], "WHEN", "`always`, `never` or `auto` (the default).", |draft, values| {
        let choices = [("always", Some(true)), ("never", Some(false)), ("auto", None)];
        choice(values[0], &choices).map(|colour| draft.command.reporting.colour = colour)
    }),
    parsed(&["-ferror-limit="], "COUNT", "Shows at most this many errors; 0 for all.", |draft, values| {
        number(values[0]).map(|limit| draft.command.reporting.error_limit = Some(limit).filter(|&limit| limit > 0))
    }),
    text(&["-Fe"], "FILE", "Writes diagnostics to a file instead of the standard error.", |draft, path| {
        draft.command.reporting.file = Some(path.into());
    }),
    switch(&["-Qunused-arguments"], "Passes over unknown options.", |draft| draft.allow_unknown = true),
];

fn warning(draft: &mut Draft, text: &str) {
    let policy = &mut draft.options().warnings;
    let (is_on, text) = text.strip_prefix("no-").map_or((true, text), |rest| (false, rest));
    match text.strip_prefix("error=") {
        Some(name) => policy.promoted.push((name.into(), is_on)),
        None if text == "error" => policy.dxc_warnings_are_errors = is_on,
        None => policy.enabled.push((text.into(), is_on)),
    }
}
