//! `IDxcLinker`.

use std::collections::hash_map::Entry;
use std::sync::Mutex;

use hilsa::Library;
use hilsa_dxil::Container;
use rustc_hash::FxHashMap;

use crate::abi::{Array, Count, ObjectOut, Wide};
use crate::blob::BlobArgument;
use crate::com::{Class, Guid, HResult, Interface, This, guard, lock, methods};
use crate::result::Outputs;
use crate::{arguments, command};

pub const CLASS: Guid = Guid::new(0xef6a8087_b0ea_4d56_9e45_d07e1a8b7806);

/// The registered libraries, each read once however many links it takes part in.
#[derive(Default)]
pub struct Linker(Mutex<FxHashMap<String, Library>>);

impl Class for Linker {
    const INTERFACES: &[Interface] = &[Interface {
        ids: &[Guid::new(0xf1b5be2a_62dd_4327_a1c2_42ac1e1e78e6)],
        methods: methods![Self: register, link],
    }];
}

/// A name that is taken keeps its library. Some hosts register all again before each link, and ignore the status.
extern "system" fn register(this: &This<Linker>, name: Wide, blob: BlobArgument) -> HResult {
    guard(|| {
        let (name, blob, mut libraries) =
            (name.get().ok_or(HResult::INVALID_ARGUMENT)?, blob.required()?, lock(&this.0));
        let Entry::Vacant(place) = libraries.entry(name) else { return Err(HResult::INVALID_ARGUMENT) };
        Container::parse(blob.bytes())?;
        let library = Library::parse(place.key(), blob.bytes()).map_err(|_| HResult::INVALID_ARGUMENT)?;
        place.insert(library);
        Ok(())
    })
}

extern "system" fn link(
    this: &This<Linker>,
    entry: Wide,
    profile: Wide,
    names: Array<Wide>,
    name_count: Count,
    arguments: Array<Wide>,
    argument_count: Count,
    out: ObjectOut,
) -> HResult {
    out.give_object(|| {
        let names = names.get(name_count).unwrap_or_default();
        if names.is_empty() || profile.get().is_none() {
            return Err(HResult::INVALID_ARGUMENT);
        }
        let arguments = arguments::assemble(Some(&entry), Some(&profile), arguments.get(argument_count)?, &[]);
        let find = |name: String| lock(&this.0).get(&name).cloned().ok_or(name);
        let outputs = match arguments::strings(names).map(find).collect::<Result<Vec<_>, _>>() {
            Ok(libraries) => command::run(None, &arguments, |command| hilsa::link(&command.options, &libraries)),
            Err(name) => Outputs::refusal(HResult::FAIL, format!("no library is registered as `{name}`")),
        };
        Ok(outputs.finish())
    })
}
