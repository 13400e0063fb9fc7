//! The macros that exist before the first line: DXC's, and those of the command line.

use std::fmt::{Display, Write};

use hilsa_core::{Dialect, LanguageVersion, Stage};

use super::Options;

/// Shaders test these to learn which compiler's language they may use, so they have DXC's values.
/// The date and time are fixed, since the output must not depend on the clock.
const FIXED: &str = r#"#define __hilsa__ 1
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 0
#define __DXC_VERSION_COMMITS 0
#define __llvm__ 1
#define __clang__ 1
#define __clang_major__ 3
#define __clang_minor__ 7
#define __clang_patchlevel__ 0
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __LITTLE_ENDIAN__ 1
#define __FLT_MIN__ 1.17549435e-38F
#define __FLT_MAX__ 3.40282347e+38F
#define __FLT_EPSILON__ 1.19209290e-7F
#define __DBL_MIN__ 2.2250738585072014e-308
#define __DBL_MAX__ 1.7976931348623157e+308
#define __DBL_EPSILON__ 2.2204460492503131e-16
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
#define __SHADER_TARGET_MAJOR 6
"#;

pub(super) fn directives(options: &Options, dialect: Dialect) -> String {
    let mut text = FIXED.to_owned();
    // The empty line ends a definition whose value ends in a backslash.
    let mut define = |name: &str, value: &dyn Display| _ = write!(text, "#define {name} {value}\n\n");
    let stage = dialect.stage.map_or("library", Stage::name).to_uppercase();
    define("__SHADER_TARGET_STAGE", &format_args!("__SHADER_STAGE_{stage}"));
    define("__SHADER_TARGET_MINOR", &dialect.model.0);
    define("__HLSL_VERSION", &version_number(dialect.version));
    if dialect.native_16bit {
        define("__HLSL_ENABLE_16_BIT", &1);
    }
    if dialect.target.info().has_vulkan_extensions {
        let (major, minor) = options.spirv_version.unwrap_or((1, 0));
        define("__spirv__", &1);
        define("__SPIRV_MAJOR_VERSION__", &major);
        define("__SPIRV_MINOR_VERSION__", &minor);
    }
    for (name, value) in &options.defines {
        define(first_line(name), &first_line(value));
    }
    text
}

fn first_line(text: &str) -> &str {
    text.split(['\n', '\r']).next().unwrap_or(text)
}

fn version_number(version: LanguageVersion) -> u32 {
    [2016, 2017, 2018, 2021, 2029][version as usize]
}
