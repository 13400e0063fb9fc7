//! What an entry point says of its stage: its settings, its features and its signatures.

use std::ffi::CString;

use super::Named;
use super::descriptions::{ParameterDesc, ShaderDesc};
use super::node::Node;
use crate::analysis::ShaderFlags;
use crate::metadata::tags::element::{STREAM, USED_COLUMNS};
use crate::metadata::tags::entry::{AMPLIFICATION, DOMAIN, FLAGS, GEOMETRY, HULL, MESH, THREADS};

/// `D3D_PRIMITIVE_1_CONTROL_POINT_PATCH`, less one.
const PATCH_PRIMITIVES: u32 = 7;

/// The `D3D_NAME` of each of DXIL's semantic kinds, in order. Those of tessellation factors depend on the domain.
const SYSTEM_VALUES: [u32; 32] =
    [0, 6, 8, 1, 4, 5, 2, 3, 0, 0, 7, 0, 10, 9, 66, 70, 64, 65, 68, 67, 69, 0, 0, 0, 0, 0, 0, 0, 23, 24, 25, 0];
const EDGE_FACTOR: u32 = 25;
const INSIDE_FACTOR: u32 = 26;
/// The `D3D_NAME`s of the edge and inside factors for no domain, isolines, triangles and quads.
const FACTORS: [[u32; 2]; 4] = [[0, 0], [15, 0], [13, 14], [11, 12]];

/// The `D3D_REGISTER_COMPONENT_TYPE` and `D3D_MIN_PRECISION` of each of DXIL's component types, in order.
const COMPONENTS: [(u32, u32); 10] = [(0, 0), (1, 0), (2, 4), (1, 5), (2, 0), (1, 0), (0, 0), (0, 0), (3, 1), (3, 0)];

pub struct Stage {
    flags: ShaderFlags,
    pub threads: [u32; 3],
    /// Only the fields about primitives and tessellation are filled in.
    pub settings: ShaderDesc,
}

impl Stage {
    pub(super) fn read(properties: Node) -> Self {
        let [geometry, domain, hull] = [GEOMETRY, DOMAIN, HULL].map(|tag| properties.tagged(tag));
        let groups =
            [properties.tagged(THREADS), properties.tagged(MESH).at(0), properties.tagged(AMPLIFICATION).at(0)];
        let patch_primitive = hull.at(1).number().map(|points| PATCH_PRIMITIVES.wrapping_add(points));
        let settings = ShaderDesc {
            input_primitive: patch_primitive.unwrap_or(geometry.at(0).or_zero()),
            max_output_vertices: geometry.at(1).or_zero(),
            output_topology: geometry.at(3).or_zero(),
            instances: geometry.at(4).or_zero(),
            control_points: hull.at(2).number().unwrap_or(domain.at(1).or_zero()),
            domain: hull.at(3).number().unwrap_or(domain.at(0).or_zero()),
            partitioning: hull.at(4).or_zero(),
            output_primitive: hull.at(5).or_zero(),
            ..ShaderDesc::default()
        };
        Self {
            flags: ShaderFlags::from_bits_retain(properties.tagged(FLAGS).bits().unwrap_or(0)),
            threads: [0, 1, 2].map(|axis| groups.iter().find_map(|group| group.at(axis).number()).unwrap_or(0)),
            settings,
        }
    }

    pub(super) fn has_native_16bit(&self) -> bool {
        self.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION)
    }

    pub(super) fn tests_depth_early(&self) -> bool {
        self.flags.contains(ShaderFlags::EARLY_DEPTH_STENCIL)
    }

    pub fn requirements(&self) -> u64 {
        requirements(self.flags.feature_bits(), self.tests_depth_early())
    }

    /// One parameter for each row of each element. Patch constants never count as inputs, as in DXC.
    pub(super) fn signature(&self, elements: Node, is_input: bool) -> Vec<Named<ParameterDesc>> {
        elements.items().flat_map(|element| self.rows(element, is_input)).collect()
    }

    fn rows(&self, element: Node, is_input: bool) -> impl Iterator<Item = Named<ParameterDesc>> {
        let (semantic, properties) = (element.at(3).or_zero(), element.at(10));
        let name = move || {
            let name = element.at(1).string().unwrap_or_default();
            CString::new(if semantic == 0 { name } else { name.to_ascii_uppercase() }).unwrap_or_default()
        };
        // An element with no register has a start column of -1.
        let column = element.at(9).number().filter(|&column| column < 4).unwrap_or(0);
        let usage = (properties.tagged(USED_COLUMNS).or_zero() << column) as u8;
        let (component_type, min_precision) =
            COMPONENTS.get(element.at(2).or_zero() as usize).copied().unwrap_or_default();
        let desc = ParameterDesc {
            system_value: match semantic {
                EDGE_FACTOR | INSIDE_FACTOR => {
                    FACTORS[self.settings.domain as usize % 4][usize::from(semantic == INSIDE_FACTOR)]
                }
                _ => SYSTEM_VALUES.get(semantic as usize).copied().unwrap_or(0),
            },
            component_type,
            min_precision,
            mask: ((1 << element.at(7).or_zero().min(4)) - 1) << column,
            read_write_mask: if is_input { usage } else { !usage & 0xF },
            stream: properties.tagged(STREAM).or_zero(),
            ..ParameterDesc::default()
        };
        let first_row = element.at(8).or_zero();
        (0..).zip(element.at(4).items()).map(move |(row, index)| Named {
            name: name(),
            desc: ParameterDesc { semantic_index: index.or_zero(), register: first_row.wrapping_add(row), ..desc },
        })
    }
}

/// `D3D_SHADER_REQUIRES_*`: a container's features, but for one bit that means early depth and stencil here.
pub(super) fn requirements(features: u64, tests_depth_early: bool) -> u64 {
    const EARLY_DEPTH_STENCIL: u64 = 1 << 1;
    features & !EARLY_DEPTH_STENCIL | if tests_depth_early { EARLY_DEPTH_STENCIL } else { 0 }
}
