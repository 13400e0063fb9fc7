//! Reflection as text for people: the drawing of `--layout` and the head of a listing.

mod drawing;
mod tables;

use hilsa_core::ResourceKind;

use crate::Reflection;

impl Reflection {
    /// Draws each constant buffer as its 16-byte rows, and lists the bindings.
    pub fn draw_layouts(&self) -> String {
        let is_drawn = |kind| matches!(kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
        let buffers = self.resources.iter().filter(|resource| is_drawn(resource.kind));
        let drawings =
            buffers.filter_map(|it| Some(drawing::draw(&tables::title(it, self.target), it.contents.as_ref()?)));
        drawings.chain([tables::bindings(self)]).collect::<Vec<_>>().join("\n")
    }

    /// The signatures, buffers and bindings, as comment lines to stand before a listing of the code.
    pub fn listing_header(&self) -> String {
        let signatures = self.entry_points.iter().map(tables::signatures);
        let used = self.resources.iter().filter(|resource| resource.used);
        let buffers =
            used.filter_map(|it| Some(tables::members(&tables::title(it, self.target), it.contents.as_ref()?)));
        let text = signatures.chain(buffers).chain([tables::bindings(self)]).collect::<Vec<_>>().join("\n");
        text.lines().map(|line| format!("; {line}").trim_end().to_owned() + "\n").collect()
    }
}
