//! Where constants lie and resources are bound, for the shader's target.

use std::path::Path;

use hilsa_core::{BindingModel, Span};
use hilsa_interface::{Binding, GLOBALS_NAME, Interface, LayoutId, MemberKind, Placement, Resource, Shape};
use hilsa_sema::observer::Role;
use rustc_hash::FxHashSet;

use crate::names::{Mention, Target};
use crate::text::Tokens;
use crate::unit::Unit;
use crate::{Result, Workspace};

/// Text to show after a declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub offset: u32,
    pub text: String,
}

pub struct Fact<'a> {
    /// Of the declared name.
    span: Span,
    text: String,
    /// For a member, the first buffer that holds its struct with this layout.
    buffer: Option<&'a str>,
}

impl Fact<'_> {
    pub fn sentence(self) -> String {
        self.text + &self.buffer.map(|name| format!(", in `{name}`")).unwrap_or_default()
    }
}

impl Workspace {
    pub fn hints(&mut self, path: &Path) -> Result<Vec<Hint>> {
        let unit = self.unit(path)?;
        let Some(tokens) = self.file(path).map(|file| Tokens::new(&file)) else { return Ok(Vec::new()) };
        let declarations = unit.mentions_in(Some(path), |role| role == Role::Declaration);
        let spans: FxHashSet<_> = declarations.iter().map(|mention| mention.meaning.declared_at).collect();
        let mut facts = unit.layout_facts(|span| spans.contains(&span));
        facts.sort_by_key(|fact| fact.span);
        let hint = |mention: Mention| {
            let span = mention.meaning.declared_at;
            let own =
                facts[facts.partition_point(|fact| fact.span < span)..].iter().take_while(|fact| fact.span == span);
            let mut texts: Vec<_> = own.map(|fact| fact.text.as_str()).collect();
            texts.dedup();
            let offset = match mention.meaning.target {
                Target::Buffer => mention.place.range.end,
                _ => tokens.end_of_declaration(mention.place.range.start),
            };
            (!texts.is_empty()).then(|| Hint { offset, text: texts.join(" | ") })
        };
        Ok(declarations.into_iter().filter_map(hint).collect())
    }
}

impl Unit {
    /// The facts of the wanted declarations. A shader with errors has none, and bindings wait for its build.
    pub fn layout_facts(&self, is_wanted: impl Fn(Span) -> bool) -> Vec<Fact<'_>> {
        let built = self.build.get().and_then(|build| build.interface.as_ref());
        let Some(interface) = built.or(self.front.interface.as_ref()) else { return Vec::new() };
        let (mut facts, mut seen) = (Vec::new(), FxHashSet::default());
        for resource in &interface.resources {
            // `$Globals` has the span of its first member.
            if is_wanted(resource.span) && *resource.name != *GLOBALS_NAME {
                let parts = [built.and_then(|_| self.binding(resource)), size(interface, resource)];
                let text = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
                facts.extend((!text.is_empty()).then_some(Fact { span: resource.span, text, buffer: None }));
            }
            let mut waiting: Vec<LayoutId> = resource.layout().into_iter().collect();
            while let Some(id) = waiting.pop() {
                let layout = &interface.layouts[id];
                match layout.shape {
                    _ if !seen.insert(id) => continue,
                    Shape::Array { element, .. } => waiting.push(element),
                    _ => waiting.extend(layout.members().map(|(_, member)| member.layout)),
                }
                for (_, member) in layout.members().filter(|(_, it)| it.kind != MemberKind::Base && is_wanted(it.span))
                {
                    let size = interface.layouts[member.layout].size;
                    let later =
                        layout.members().map(|(_, other)| other.offset).filter(|&offset| offset > member.offset);
                    let text = match later.min().unwrap_or(layout.size).saturating_sub(member.offset + size) {
                        0 => format!("offset {}, size {size}", member.offset),
                        padding => format!("offset {}, size {size}, then {padding} wasted", member.offset),
                    };
                    facts.push(Fact {
                        span: member.span,
                        text,
                        buffer: Some(&*resource.name).filter(|it| !it.is_empty()),
                    });
                }
            }
        }
        facts
    }

    fn binding(&self, resource: &Resource) -> Option<String> {
        Some(match (resource.binding, self.command.options.target.info().binding) {
            (Some(Binding { space, slot }), BindingModel::Registers) => {
                format!("{}{slot}, space{space}", resource.class().letter())
            }
            (Some(Binding { space, slot }), BindingModel::DescriptorSets) => format!("binding {slot}, set {space}"),
            (None, _) if resource.placement == Placement::PushConstant => "push constants".into(),
            (None, _) if !resource.used && self.command.is_configured => "unused".into(),
            (None, _) => return None,
        })
    }
}

fn size(interface: &Interface, resource: &Resource) -> Option<String> {
    let what = if resource.kind.is_structured() { "stride" } else { "size" };
    Some(format!("{what} {}", interface.layouts.footprint(resource.layout()?)))
}
