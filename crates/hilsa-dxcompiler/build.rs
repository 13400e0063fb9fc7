//! Gives `dxcompiler.dll` a version resource, which engines read to tell compilers apart.
//!
//! The linker takes a `.res` file as it is. Writing one here spares the build the Windows SDK's resource compiler.

use std::path::PathBuf;
use std::{env, fs, io};

/// The DXC that the library stands in for, as `IDxcVersionInfo` gives it.
const DXC_VERSION: [u32; 2] = [1, 9];
const RT_VERSION: u32 = 16;
const US_ENGLISH: u32 = 0x0409;
const UTF16: u32 = 1200;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc") {
        let path = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("version.res");
        // An empty resource marks the format.
        fs::write(&path, [resource(0, 0, 0, &[]), resource(RT_VERSION, 1, US_ENGLISH, &version_info())].concat())?;
        println!("cargo::rustc-link-arg-cdylib={}", path.display());
    }
    // Otherwise a program that links the library would look for it where it was built.
    if env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|name| name == "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libdxcompiler.dylib");
    }
    Ok(())
}

/// A `RESOURCEHEADER` with a numbered type and name, and the data.
fn resource(kind: u32, name: u32, language: u32, data: &[u8]) -> Vec<u8> {
    let (header_bytes, ordinal) = (32, |number: u32| number << 16 | 0xFFFF);
    let header = words(&[data.len() as u32, header_bytes, ordinal(kind), ordinal(name), 0, language << 16, 0, 0]);
    padded([&header, data].concat())
}

/// `VS_VERSIONINFO`.
fn version_info() -> Vec<u8> {
    let [major, minor] = DXC_VERSION;
    let (signature, format, version) = (0xFEEF_04BD, 0x1_0000, major << 16 | minor);
    let (windows_nt, dll) = (0x4_0004, 2);
    let fixed = words(&[signature, format, version, 0, version, 0, 0, 0, windows_nt, dll, 0, 0, 0]);
    let strings = [
        ("FileDescription", "The hilsa HLSL compiler"),
        ("FileVersion", &format!("{major}.{minor}.0.0")),
        ("OriginalFilename", "dxcompiler.dll"),
        ("ProductName", "hilsa"),
        ("ProductVersion", &format!("{major}.{minor}.0.0 (hilsa {})", env!("CARGO_PKG_VERSION"))),
    ];
    let strings = strings.map(|(key, text)| node(key, Value::Text(text), &[]));
    let table = node(&format!("{US_ENGLISH:04x}{UTF16:04x}"), Value::None, &strings);
    let translation = node("Translation", Value::Bytes(&words(&[UTF16 << 16 | US_ENGLISH])), &[]);
    let children = [node("StringFileInfo", Value::None, &[table]), node("VarFileInfo", Value::None, &[translation])];
    node("VS_VERSION_INFO", Value::Bytes(&fixed), &children)
}

enum Value<'a> {
    None,
    Text(&'a str),
    Bytes(&'a [u8]),
}

fn node(key: &str, value: Value, children: &[Vec<u8>]) -> Vec<u8> {
    let (value, unit_bytes, is_text) = match value {
        Value::None => (Vec::new(), 2, true),
        Value::Text(text) => (wide(text), 2, true),
        Value::Bytes(bytes) => (bytes.to_vec(), 1, false),
    };
    let header = [0, (value.len() / unit_bytes) as u16, is_text.into()].map(u16::to_le_bytes).concat();
    let start = [padded([header, wide(key)].concat()), value].concat();
    let mut bytes = children.iter().fold(start, |bytes, child| [&padded(bytes)[..], child].concat());
    let length = bytes.len() as u16;
    bytes[..2].copy_from_slice(&length.to_le_bytes());
    bytes
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn wide(text: &str) -> Vec<u8> {
    text.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect()
}

fn padded(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}
