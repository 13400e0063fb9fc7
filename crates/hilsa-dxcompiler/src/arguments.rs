//! `IDxcCompilerArgs`, and the older way of passing the name, entry point, profile and macros apart.

use std::sync::Mutex;

use widestring::{WideCString, WideChar};

use crate::abi::{Array, Count, Define, Narrow, Wide};
use crate::com::{Class, Guid, HResult, Interface, Result, This, guard, lock, methods};

pub const CLASS: Guid = Guid::new(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d);

pub fn strings(arguments: &[Wide]) -> impl Iterator<Item = String> {
    arguments.iter().filter_map(Wide::get)
}

fn definitions(defines: &[Define]) -> impl Iterator<Item = String> {
    let definition =
        |define: &Define| Some(define.name.get()? + &define.value.get().map(|it| format!("={it}")).unwrap_or_default());
    defines.iter().filter_map(definition).flat_map(|text| ["-D".into(), text])
}

/// Callers pass null or an empty string for what they leave out.
pub fn given(text: &Wide) -> Option<String> {
    text.get().filter(|text| !text.is_empty())
}

/// One command line from its parts. The entry point and the profile win over any among `arguments`.
pub fn assemble(entry: Option<&Wide>, profile: Option<&Wide>, arguments: &[Wide], defines: &[Define]) -> Vec<String> {
    let flags = [("-E", entry), ("-T", profile)].into_iter();
    let flags = flags.filter_map(|(flag, value)| Some([flag.into(), given(value?)?]));
    strings(arguments).chain(flags.flatten()).chain(definitions(defines)).collect()
}

#[derive(Default)]
pub struct Arguments(Mutex<List>);

#[derive(Default)]
struct List {
    strings: Vec<WideCString>,
    /// The address of each string, as the array that the caller gets.
    addresses: Vec<usize>,
}

impl Arguments {
    pub fn add(&self, arguments: impl IntoIterator<Item = String>) -> Result {
        let mut list = lock(&self.0);
        for argument in arguments.into_iter().map(WideCString::from_str_truncate) {
            list.addresses.push(argument.as_ptr().expose_provenance());
            list.strings.push(argument);
        }
        Ok(())
    }
}

impl Class for Arguments {
    const INTERFACES: &[Interface] = &[Interface {
        ids: &[Guid::new(0x73effe2a_70dc_45f8_9690_eff64c02429d)],
        methods: methods![Self: array, count, add_wide, add_utf8, add_defines],
    }];
}

extern "system" fn array(this: &This<Arguments>) -> *const *const WideChar {
    lock(&this.0).addresses.as_ptr().cast()
}

extern "system" fn count(this: &This<Arguments>) -> u32 {
    lock(&this.0).strings.len() as u32
}

extern "system" fn add_wide(this: &This<Arguments>, arguments: Array<Wide>, count: Count) -> HResult {
    guard(|| this.add(strings(arguments.get(count)?)))
}

extern "system" fn add_utf8(this: &This<Arguments>, arguments: Array<Narrow>, count: Count) -> HResult {
    guard(|| this.add(arguments.get(count)?.iter().filter_map(Narrow::get).map(|text| text.to_string_lossy().into())))
}

extern "system" fn add_defines(this: &This<Arguments>, defines: Array<Define>, count: Count) -> HResult {
    guard(|| this.add(definitions(defines.get(count)?)))
}
