//! Makes reflection from the interface that the back ends read.

use std::sync::Arc;

use hilsa_core::{EntryId, Target};
use hilsa_interface::{
    self as interface, Direction, Interface, Interpolation, Layout, LayoutId, MatrixLayout, MemberKind, Placement,
    Role, Shape, Varying, VaryingType, VulkanSlot,
};

use crate::{FORMAT_VERSION, RootSignature, model::*};

impl Reflection {
    /// Describes an interface whose bindings have been assigned.
    pub fn new(interface: &Interface, target: Target) -> Self {
        // Layouts are made from the inside out, so each one's parts are there before it.
        let mut types = Types(Vec::new());
        for (_, layout) in interface.layouts.iter() {
            types.0.push(Arc::new(types.convert(layout)));
        }
        let resources = interface.resources.iter().filter(|resource| resource.placement != Placement::DeviceAddress);
        let constant = |it: &interface::SpecConstant| SpecializationConstant {
            name: it.name.to_string(),
            id: it.id,
            scalar: it.default.scalar(),
            default: it.default,
        };
        Self {
            format_version: FORMAT_VERSION,
            target,
            entry_points: interface.all_entries().map(|(id, _)| entry_point(interface, id, &types)).collect(),
            resources: resources.map(|it| resource(it, target, &types)).collect(),
            specialization_constants: interface.spec_constants.iter().map(constant).collect(),
            constants: interface.constants.iter().filter(|it| it.enumeration.is_none()).map(named_constant).collect(),
            enums: interface
                .constants
                .chunk_by(|a, b| a.enumeration == b.enumeration)
                .filter_map(enumeration)
                .collect(),
        }
    }
}

fn named_constant(constant: &interface::NamedConstant) -> Constant {
    Constant { name: constant.name.to_string(), scalar: constant.value.scalar(), value: constant.value }
}

fn enumeration(values: &[interface::NamedConstant]) -> Option<Enum> {
    let (name, scalar) = (values[0].enumeration.as_deref()?.into(), values[0].value.scalar());
    Some(Enum { name, scalar, enumerators: values.iter().map(named_constant).collect() })
}

struct Types(Vec<Arc<Type>>);

impl Types {
    fn get(&self, id: LayoutId) -> Arc<Type> {
        Arc::clone(&self.0[id.index()])
    }

    fn convert(&self, layout: &Layout) -> Type {
        let kind = match layout.shape {
            Shape::Scalar(scalar) => TypeKind::Scalar { scalar },
            Shape::Vector(scalar, components) => TypeKind::Vector { scalar, components },
            Shape::Matrix(MatrixLayout { scalar, rows, columns, majorness, stride }) => {
                TypeKind::Matrix { scalar, rows, columns, majorness, stride }
            }
            Shape::Array { element, length, stride } => TypeKind::Array { length, stride, element: self.get(element) },
            Shape::Struct(_) => TypeKind::Struct { members: layout.members().map(|(_, it)| self.member(it)).collect() },
        };
        Type { name: layout.name.to_string(), size: layout.size, alignment: layout.align, kind }
    }

    fn member(&self, member: &interface::Member) -> Member {
        let bit_field =
            |it: &interface::BitField| BitField { name: it.name.to_string(), first_bit: it.first_bit, width: it.width };
        Member {
            name: member.name.to_string(),
            offset: member.offset,
            is_base: member.kind == MemberKind::Base,
            bit_fields: match &member.kind {
                MemberKind::BitFields(fields) => fields.iter().map(bit_field).collect(),
                _ => Vec::new(),
            },
            ty: self.get(member.layout),
        }
    }
}

fn resource(resource: &interface::Resource, target: Target, types: &Types) -> Resource {
    let convert = |interface::Binding { slot, space }| Binding { slot, space };
    let request = resource.request;
    // DXIL drops an unused resource, but the host may still want to know the register that the source gives it.
    let requested = request.slot.map(|slot| Binding { slot, space: request.space.unwrap_or(0) });
    Resource {
        name: resource.name.to_string(),
        kind: resource.kind,
        access: resource.access,
        class: resource.class(),
        placement: resource.placement,
        binding: resource.binding.map(convert).or(requested.filter(|_| target == Target::Dxil)),
        counter_binding: resource.counter.map(convert),
        count: resource.count(),
        explicit: request.slot.or(request.vulkan_binding).is_some(),
        used: resource.used,
        texel: resource.texel().map(|texel| Texel { scalar: texel.scalar, components: texel.lanes }),
        image_format: resource.vulkan.format.map(|format| format.name()),
        input_attachment_index: resource.vulkan.input_attachment,
        contents: resource.layout().map(|layout| types.get(layout)),
    }
}

fn entry_point(interface: &Interface, id: EntryId, types: &Types) -> EntryPoint {
    let entry = &interface[id];
    let varyings = || interface.varyings_of(id).map(|(_, varying)| varying);
    let side = |direction| varyings().filter(|it| it.direction == direction).filter_map(stage_variable).collect();
    let record = |of_attributes: bool| {
        varyings().find_map(|varying| match varying.ty {
            VaryingType::Record(layout) if (varying.role == Role::HitAttributes) == of_attributes => {
                Some(types.get(layout))
            }
            _ => None,
        })
    };
    EntryPoint {
        name: entry.name.to_string(),
        stage: entry.stage,
        thread_group_size: entry.threads,
        inputs: side(Direction::Input),
        outputs: side(Direction::Output),
        payload: record(false),
        hit_attributes: record(true),
        root_signature: entry.root_signature.as_ref().and_then(RootSignature::new),
        node: if let interface::StageSettings::Node(settings) = &entry.settings {
            Some(node(settings, types))
        } else {
            None
        },
    }
}

fn node(settings: &interface::NodeSettings, types: &Types) -> Node {
    let id = |id: &interface::NodeId| NodeId { name: id.name.to_string(), index: id.index };
    let port = |port: &interface::NodePort| NodePort {
        target: port.target.as_ref().map(id),
        record: port.record.map(|record| types.get(record.layout)),
        max_records: Some(port.max_records).filter(|&most| most != 0),
    };
    Node {
        launch: settings.launch,
        id: id(&settings.id),
        is_program_entry: settings.is_program_entry,
        dispatch_grid: settings.dispatch_grid,
        max_dispatch_grid: settings.max_dispatch_grid,
        input: settings.input.as_ref().map(port),
        outputs: settings.outputs.iter().map(port).collect(),
    }
}

fn stage_variable(varying: &Varying) -> Option<StageVariable> {
    let (element, ty) = (varying.element()?, varying.numeric()?);
    let place = match varying.vulkan {
        VulkanSlot::Location { location, component, .. } => Some((location, component.unwrap_or(0))),
        _ => varying.packed.map(|at| (at.row, at.column.into())),
    };
    let rate = match varying.count {
        _ if varying.is_per_primitive() => Rate::Primitive,
        _ if varying.is_patch_constant() && element.interpretation.is_in_signature() => Rate::Patch,
        Some(_) => Rate::Vertex,
        None => Rate::Invocation,
    };
    Some(StageVariable {
        name: varying.name.to_string(),
        semantic: element.semantic.to_string(),
        semantic_index: element.indices[0],
        system_value: element.system_value,
        scalar: ty.scalar,
        rows: ty.rows,
        columns: ty.columns,
        array_extents: ty.extents.clone(),
        rate,
        interpolation: Some(varying.interpolation).filter(|&mode| mode != Interpolation::Undefined),
        location: place.map(|(location, _)| location),
        component: place.map_or(0, |(_, component)| component),
        stream: varying.stream,
    })
}
