//! The variables through which whole structs pass between shaders: payloads, hit attributes and callable data.

use hilsa_core::Code;
use hilsa_interface::{LayoutId, Role, Varying, VulkanSlot};
use hilsa_ir::{Type, TypeId};
use spirv::{Decoration, StorageClass};

use super::{ModuleEmitter, Variable};

impl ModuleEmitter<'_> {
    /// What the entry point is handed, or a global in a storage class that the shader spells itself.
    pub(super) fn declare_record(&mut self, varying: &Varying, layout: LayoutId, seen: TypeId) -> Variable {
        let class = match (&varying.role, varying.vulkan) {
            (_, VulkanSlot::StorageClass(class)) => StorageClass::from_u32(class).unwrap_or_else(|| {
                self.error(Code::InvalidVulkanResource, format!("SPIR-V has no storage class {class}"));
                StorageClass::Private
            }),
            (Role::RayPayload, _) => StorageClass::IncomingRayPayloadKHR,
            (Role::CallableData, _) => StorageClass::IncomingCallableDataKHR,
            (Role::HitAttributes, _) => StorageClass::HitAttributeKHR,
            _ if self.options.uses_nv_mesh() => {
                return self.nv_task_payload(StorageClass::Input, layout, &varying.name);
            }
            _ => StorageClass::TaskPayloadWorkgroupEXT,
        };
        self.plain_variable(class, seen, &varying.name)
    }

    /// The variable of `class` through which the entry point hands values of a type to other shaders.
    pub fn outgoing(&mut self, class: StorageClass, ty: TypeId) -> Variable {
        if let Some(&known) = self.entry.outgoing.get(&(class, ty)) {
            return known;
        }
        if class == StorageClass::HitAttributeKHR && self.entry.outgoing.keys().any(|key| key.0 == class) {
            self.error(Code::NotInSpirv, "in Vulkan, an intersection shader can report only one type of attributes");
        }
        let variable = match (class, self.pool.ty(ty)) {
            (StorageClass::Output, Type::Struct(id)) => {
                let is_it = |&layout: &LayoutId| self.interface.layouts[layout].name == self.pool.structs[id].name;
                let payloads = &self.interface.task_payloads;
                self.nv_task_payload(class, payloads.iter().copied().find(is_it).unwrap_or(payloads[0]), "payload")
            }
            _ => self.plain_variable(class, ty, "payload"),
        };
        self.entry.outgoing.insert((class, ty), variable);
        variable
    }

    /// What an amplification shader hands to its mesh shaders, which NVIDIA's extension has as an output and an input.
    fn nv_task_payload(&mut self, class: StorageClass, layout: LayoutId, name: &str) -> Variable {
        let laid = self.plain_block(layout, class).laid;
        let id = self.new_variable(class, laid.ty, name);
        self.out.decorate(id, Decoration::PerTaskNV, &[]);
        self.entry.mention(Variable { id, class, form: laid.form })
    }
}
