//! Plans a header's constants: bindings, and on request the shader's own numbers.

use hilsa_core::{Number, Target};

use super::identifiers::shouted;
use crate::{Reflection, Resource};

pub(super) fn bindings(reflection: &Reflection) -> Vec<(String, Number)> {
    let (slot, space) = if reflection.target == Target::Dxil { ("REGISTER", "SPACE") } else { ("BINDING", "SET") };
    let mut constants = Vec::new();
    let mut add = |name: &str, suffix: &str, value: Option<u32>| {
        constants.extend(value.map(|it| (format!("{name}_{suffix}"), Number::u32(it))))
    };
    for Resource { name, binding, count, counter_binding, .. } in &reflection.resources {
        add(name, slot, binding.map(|it| it.slot));
        add(name, space, binding.map(|it| it.space));
        add(name, "COUNT", count.filter(|&count| count > 1));
        add(name, "COUNTER_BINDING", counter_binding.filter(|_| reflection.target == Target::Spirv).map(|it| it.slot));
    }
    for constant in &reflection.specialization_constants {
        add(&constant.name, "CONSTANT_ID", Some(constant.id));
    }
    for entry in &reflection.entry_points {
        for (axis, suffix) in ["THREADS_X", "THREADS_Y", "THREADS_Z"].into_iter().enumerate() {
            add(&entry.name, suffix, entry.thread_group_size.map(|size| size[axis]));
        }
    }
    constants
}

pub(super) fn numbers(reflection: &Reflection) -> impl Iterator<Item = (String, Number)> {
    let enumerators = reflection.enums.iter().flat_map(|definition| {
        definition.enumerators.iter().map(|it| (enumerator_name(&definition.name, &it.name), it.value))
    });
    reflection.constants.iter().map(|it| (it.name.clone(), it.value)).chain(enumerators)
}

/// The enum's name and the value's, of which `LightKind::LIGHT_KIND_SPOT` needs only one.
fn enumerator_name(enumeration: &str, enumerator: &str) -> String {
    let (start, name) = (shouted(enumeration.rsplit("::").next().unwrap_or_default()) + "_", shouted(enumerator));
    format!("{enumeration}_{}", name.strip_prefix(&start).unwrap_or(&name))
}
