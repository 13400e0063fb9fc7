//! `ID3D12ShaderReflection`.

use hilsa_dxil::reflection::{self as data, BindDesc, Name, ParameterDesc, ShaderDesc};

use super::Bindings;
use super::parts::{Pointer, zero};
use crate::abi::{Narrow, Out};
use crate::com::{Class, Guid, HResult, Interface, This, methods};

pub struct Shader {
    data: data::Shader,
    bindings: Bindings,
}

impl Shader {
    pub fn new(data: data::Shader) -> Self {
        Self { bindings: Bindings::new(&data.bindings), data }
    }
}

impl Class for Shader {
    const INTERFACES: &[Interface] = &[Interface {
        ids: &[Guid::new(0x5a58797d_a72c_478d_8ba2_efc6b0efe88e)],
        methods: methods![Self:
            shader_desc, buffer_at, buffer_named, binding_at, parameter::<0>, parameter::<1>, parameter::<2>, variable_anywhere,
            binding_named, zero, zero, zero, zero, input_primitive, zero, zero, feature_level, thread_group, requirements,
        ],
    }];
}

extern "system" fn shader_desc(this: &This<Shader>, out: Out<ShaderDesc>) -> HResult {
    out.give(|| Ok(this.data.desc()))
}

extern "system" fn buffer_at(this: &This<Shader>, index: u32) -> Pointer {
    this.bindings.buffer_at(Some(index))
}

extern "system" fn buffer_named(this: &This<Shader>, name: Narrow) -> Pointer {
    this.bindings.buffer_named(&name)
}

extern "system" fn binding_at(this: &This<Shader>, index: u32, out: Out<BindDesc>) -> HResult {
    out.give(|| this.bindings.binding_at(Some(index)))
}

extern "system" fn binding_named(this: &This<Shader>, name: Narrow, out: Out<BindDesc>) -> HResult {
    out.give(|| this.bindings.binding_named(&name))
}

extern "system" fn parameter<const SIGNATURE: usize>(
    this: &This<Shader>,
    index: u32,
    out: Out<ParameterDesc>,
) -> HResult {
    let parameter = this.data.signatures[SIGNATURE].get(index as usize).ok_or(HResult::INVALID_ARGUMENT);
    out.give(|| parameter.map(|it| ParameterDesc { name: Name::from(&it.name), ..it.desc }))
}

extern "system" fn variable_anywhere(this: &This<Shader>, name: Narrow) -> Pointer {
    this.bindings.variable_named(&name)
}

extern "system" fn input_primitive(this: &This<Shader>) -> u32 {
    if this.data.is_geometry_shader() { this.data.stage.settings.input_primitive } else { 0 }
}

extern "system" fn feature_level(_: Pointer, out: Out<u32>) -> HResult {
    const LEVEL_12_0: u32 = 0xC000;
    out.give(|| Ok(LEVEL_12_0))
}

extern "system" fn thread_group(this: &This<Shader>, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32 {
    [x, y, z].iter_mut().zip(this.data.stage.threads).for_each(|(out, size)| out.set(size));
    this.data.stage.threads.into_iter().fold(1, u32::wrapping_mul)
}

extern "system" fn requirements(this: &This<Shader>) -> u64 {
    this.data.stage.requirements()
}
