//! The numbers that DXIL gives to a stage's settings, in both the metadata and the container.

use hilsa_interface::{
    Domain, GeometrySettings, HullSettings, InputPrimitive, MeshSettings, NodePort, NodeSettings, Topology,
};

use crate::resources::bits;

pub(crate) fn input_primitive(settings: &GeometrySettings) -> u32 {
    match settings.input {
        InputPrimitive::Undefined => 0,
        InputPrimitive::Point => 1,
        InputPrimitive::Line => 2,
        InputPrimitive::Triangle => 3,
        InputPrimitive::LineAdjacent => 6,
        InputPrimitive::TriangleAdjacent => 7,
        InputPrimitive::Patch(points) => 7 + u32::from(points),
    }
}

/// All streams have the same topology.
pub(crate) fn stream_topology(settings: &GeometrySettings) -> u32 {
    match settings.streams.iter().flatten().next() {
        None => 0,
        Some(Topology::Point) => 1,
        Some(Topology::Line) => 3,
        Some(Topology::Triangle) => 5,
    }
}

pub(crate) fn stream_mask(settings: &GeometrySettings) -> u32 {
    bits(settings.streams.map(|stream| stream.is_some()))
}

pub(crate) fn domain(domain: Domain) -> u32 {
    domain as u32 + 1
}

pub(crate) fn partitioning(settings: &HullSettings) -> u32 {
    settings.partitioning as u32 + 1
}

pub(crate) fn tessellator_output(settings: &HullSettings) -> u32 {
    settings.output as u32 + 1
}

pub(crate) fn launch(settings: &NodeSettings) -> u32 {
    settings.launch as u32 + 1
}

/// The kind of a node's input or output, with what more is said of its records.
pub(crate) fn port_flags(port: &NodePort, is_coherent: bool) -> u32 {
    let tracks_sharing = port.record.is_some_and(|record| record.tracks_sharing);
    u32::from(port.kind.bits()) | bits([tracks_sharing, is_coherent]) << 8
}

pub(crate) fn mesh_topology(settings: &MeshSettings) -> u32 {
    settings.topology as u32
}
