//! A stored library, and what its metadata says of its functions.

use hilsa_bitcode as ll;
use hilsa_core::{Code, Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::Container;
use crate::analysis::ShaderFlags;
use crate::metadata::tags::{self, COLUMN_MAJOR, FUNCTION_ANNOTATIONS};
use crate::ops::shader_kind;
use crate::reflection::node::{Node, fits_budget};

/// A DXIL library from any compiler.
#[derive(Debug)]
pub struct Library {
    pub(super) name: String,
    pub(super) code: ll::Module,
    /// The declarations again, with the names and offsets of struct members. `-Qstrip_reflect` leaves them out.
    pub(super) reflection: Option<ll::Module>,
    /// By function and position, the parameters that point at column-major matrices.
    column_major_params: FxHashMap<(ll::FunctionId, usize), MatrixSize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MatrixSize {
    pub rows: u32,
    pub columns: u32,
}

/// A record of `dx.entryPoints`.
#[derive(Clone, Copy)]
pub(super) struct EntryRecord<'l> {
    pub function: ll::FunctionId,
    pub signatures: Node<'l>,
    pub properties: Node<'l>,
}

impl EntryRecord<'_> {
    /// A hull shader's second phase.
    pub fn patch_constants(self) -> Option<ll::FunctionId> {
        function_of(self.properties.tagged(tags::entry::HULL).at(0))
    }
}

fn function_of(node: Node) -> Option<ll::FunctionId> {
    if let ll::Value::Function(function) = node.value()? { Some(function) } else { None }
}

impl Library {
    /// Reads a container. Messages call it `name`.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Box<Diagnostic>> {
        let refuse = |fault: &str| Diagnostic::error(Code::InvalidLibrary, Span::NONE, format!("`{name}` {fault}"));
        let container = Container::parse(bytes).map_err(|_| refuse("is not a whole DXIL container"))?;
        // DXC leaves the digest zero where it cannot sign.
        if !container.is_signed() && !container.is_unsigned() {
            return Err(refuse("is damaged: its digest is wrong").into());
        }
        let (version, bitcode) = container.program(b"DXIL").map_err(|_| refuse("holds no code"))?;
        if version >> 16 != shader_kind(None) {
            return Err(refuse("is not a library").help("compile it with a profile such as `lib_6_3`").into());
        }
        let checked = |module: Option<ll::Module>, bitcode| {
            module.filter(|module| fits_budget(module, bitcode)).ok_or_else(|| refuse("is damaged, or holds no DXIL"))
        };
        let code = checked(ll::Module::from_bitcode(bitcode), bitcode)?;
        let declarations = |(_, bitcode)| checked(ll::Module::declarations_from_bitcode(bitcode), bitcode);
        let reflection = container.program(b"STAT").ok().map(declarations).transpose()?;
        Ok(Self { name: name.into(), column_major_params: column_major_params(&code), code, reflection })
    }

    pub(super) fn symbol(&self, function: ll::FunctionId) -> &str {
        &self.code.functions()[function].name
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = EntryRecord<'_>> {
        Node::named(&self.code, "dx.entryPoints").filter_map(|record| {
            Some(EntryRecord {
                function: function_of(record.at(0))?,
                signatures: record.at(2),
                properties: record.at(4),
            })
        })
    }

    /// The functions that other libraries may call, and the entry points.
    pub(super) fn definitions(&self) -> impl Iterator<Item = ll::FunctionId> {
        self.code.functions().iter().filter(|(_, it)| it.body.is_some() && !it.is_internal).map(|(id, _)| id)
    }

    /// The functions that give `static` variables their first values.
    pub(super) fn constructors(&self) -> impl Iterator<Item = ll::FunctionId> {
        let parts = |value| match value {
            ll::Value::Constant(id) => self.code.constant_of(id).parts(),
            _ => &[],
        };
        let list = self.code.globals().find(|global| &*global.name == "llvm.global_ctors");
        let records = list.and_then(|list| list.initializer).map_or(&[][..], parts);
        let fields = records.iter().flat_map(move |&record| parts(record));
        fields.filter_map(|&field| if let ll::Value::Function(function) = field { Some(function) } else { None })
    }

    pub(super) fn root_signature(&self, entry: EntryRecord) -> Option<Vec<u8>> {
        let ll::Value::Constant(id) = entry.properties.tagged(tags::entry::ROOT_SIGNATURE).at(0).value()? else {
            return None;
        };
        let ll::Constant::Data(bytes) = self.code.constant_of(id) else { return None };
        Some(bytes.iter().map(|&byte| byte as u8).collect())
    }

    pub(super) fn column_major_param(&self, function: ll::FunctionId, position: usize) -> Option<MatrixSize> {
        self.column_major_params.get(&(function, position)).copied()
    }

    pub(super) fn text_attribute(&self, function: ll::FunctionId, name: &str) -> Option<&str> {
        self.code.attributes_of(function).iter().find_map(|attribute| match attribute {
            ll::Attribute::Text(key, value) if key == name => Some(&**value),
            _ => None,
        })
    }

    /// Whether `half` and `i16` are 16 bits wide, and not of minimum precision.
    pub(super) fn has_native_16bit(&self) -> bool {
        self.code.data_layout().contains("-f16:16")
    }

    pub(super) fn uses_16bit(&self) -> bool {
        let properties = Node::named(&self.code, "dx.entryPoints").next().map(|record| record.at(4));
        let flags = properties.and_then(|properties| properties.tagged(tags::entry::FLAGS).bits());
        ShaderFlags::from_bits_retain(flags.unwrap_or(0)).contains(ShaderFlags::LOW_PRECISION)
    }

    pub(super) fn is_from_hilsa(&self) -> bool {
        Node::named(&self.code, "llvm.ident").any(|node| node.at(0).str().is_some_and(|it| it.starts_with("hilsa")))
    }
}

fn column_major_params(module: &ll::Module) -> FxHashMap<(ll::FunctionId, usize), MatrixSize> {
    let mut found = FxHashMap::default();
    for (function, annotations) in tags::annotations(module, "dx.typeAnnotations", FUNCTION_ANNOTATIONS) {
        let Some(function) = function_of(function) else { continue };
        // The result's annotation comes first.
        for (position, annotation) in annotations.items().skip(1).enumerate() {
            let matrix = annotation.at(1).tagged(tags::field::MATRIX);
            let [rows, columns, order] = [0, 1, 2].map(|field| matrix.at(field).or_zero());
            if order == COLUMN_MAJOR && [rows, columns].iter().all(|extent| (2..=4).contains(extent)) {
                found.insert((function, position), MatrixSize { rows, columns });
            }
        }
    }
    found
}
