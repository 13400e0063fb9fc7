//! The names that are interned before anything else, so that code can match on them.

use super::Symbol;

impl Symbol {
    #[inline]
    pub(crate) fn is_keyword(self) -> bool {
        self <= sym::VIRTUAL
    }

    /// Whether the grammar gives the word no meaning anywhere. Punctuators are plain too.
    #[inline]
    pub(crate) fn is_plain(self) -> bool {
        self > sym::TECHNIQUE11
    }

    pub(crate) fn is_reserved(self) -> bool {
        (sym::CATCH..=sym::VIRTUAL).contains(&self)
    }

    pub(crate) fn is_effect_type(self) -> bool {
        (sym::EFFECT_TEXTURE..=sym::EFFECT_VERTEX_SHADER).contains(&self)
    }
}

/// The keywords that mean something, without those that are only reserved.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    TEXTS[..sym::CATCH.index()].iter().copied().filter(|word| !word.starts_with('_'))
}

macro_rules! known_symbols {
    ($($name:ident = $text:literal,)*) => {
        pub(super) const TEXTS: &[&str] = &[$($text),*];
        pub(super) const JOINED: &str = concat!($($text),*);

        /// The symbols that every compile has.
        pub mod sym {
            known_symbols!(@number $($name)*);
        }
    };
    (@number $($name:ident)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "one name serves variant and constant")]
        enum Position { $($name),* }
        $(pub const $name: crate::Symbol = crate::Symbol::new(Position::$name as usize);)*
    };
}

known_symbols! {
    // Keywords, which are never names.
    AUTO = "auto", GNU_DECLTYPE = "__decltype", BREAK = "break", CASE = "case", CBUFFER = "cbuffer", CLASS = "class",
    CONST = "const", CONTINUE = "continue", DEFAULT = "default", DISCARD = "discard", DO = "do", ELSE = "else",
    ENUM = "enum", EXPORT = "export", EXTERN = "extern", FALSE = "false", FOR = "for", GROUPSHARED = "groupshared",
    IF = "if", IN = "in", INLINE = "inline", INOUT = "inout", INTERFACE = "interface", NAMESPACE = "namespace",
    OPERATOR = "operator", OUT = "out", PACKOFFSET = "packoffset", REGISTER = "register", RETURN = "return",
    ROW_MAJOR = "row_major", COLUMN_MAJOR = "column_major", SHARED = "shared", SIZEOF = "sizeof", SNORM = "snorm",
    STATIC = "static", C_STATIC_ASSERT = "_Static_assert", STRUCT = "struct", SWITCH = "switch", TBUFFER = "tbuffer",
    TEMPLATE = "template", THIS = "this", TRUE = "true", TYPEDEF = "typedef", TYPENAME = "typename",
    UNIFORM = "uniform", UNORM = "unorm", UNSIGNED = "unsigned", USING = "using", VOLATILE = "volatile",
    WHILE = "while", CENTROID = "centroid", LINEAR = "linear", NOINTERPOLATION = "nointerpolation",
    NOPERSPECTIVE = "noperspective", POINT = "point", LINE = "line", LINEADJ = "lineadj", TRIANGLE = "triangle",
    TRIANGLEADJ = "triangleadj", SAMPLER_STATE = "sampler_state", TECHNIQUE = "technique",
    IS_INTANGIBLE = "__builtin_hlsl_is_intangible",
    IS_TYPED_ELEMENT = "__builtin_hlsl_is_typed_resource_element_compatible",
    IS_LAYOUT_COMPATIBLE = "__builtin_hlsl_is_scalarized_layout_compatible",

    // Words of C++ that HLSL reserves without giving them a meaning.
    CATCH = "catch", CHAR = "char", CONST_CAST = "const_cast", DELETE = "delete", DYNAMIC_CAST = "dynamic_cast",
    EXPLICIT = "explicit", FRIEND = "friend", GOTO = "goto", LONG = "long", MUTABLE = "mutable", NEW = "new",
    PRIVATE = "private", PROTECTED = "protected", PUBLIC = "public", REINTERPRET_CAST = "reinterpret_cast",
    SHORT = "short", SIGNED = "signed", STATIC_CAST = "static_cast", THROW = "throw", TRY = "try", UNION = "union",
    VIRTUAL = "virtual",

    // Words that the parser knows only in certain places.
    DECLTYPE = "decltype", CAPITAL_TECHNIQUE = "Technique", CENTER = "center", SAMPLE = "sample", PRECISE = "precise",
    GLOBALLYCOHERENT = "globallycoherent", REORDERCOHERENT = "reordercoherent", INDICES = "indices",
    VERTICES = "vertices", PRIMITIVES = "primitives", PAYLOAD = "payload", STATIC_ASSERT = "static_assert",
    CONSTEXPR = "constexpr", READ = "read", WRITE = "write", TECHNIQUE10 = "technique10", TECHNIQUE11 = "technique11",

    // The object types of the effects framework.
    EFFECT_TEXTURE = "texture", EFFECT_CAPITAL_TEXTURE = "Texture", EFFECT_PIXELFRAGMENT = "pixelfragment",
    EFFECT_VERTEXFRAGMENT = "vertexfragment", EFFECT_BLEND_STATE = "BlendState",
    EFFECT_DEPTH_STENCIL_STATE = "DepthStencilState", EFFECT_DEPTH_STENCIL_VIEW = "DepthStencilView",
    EFFECT_RASTERIZER_STATE = "RasterizerState", EFFECT_RENDER_TARGET_VIEW = "RenderTargetView",
    EFFECT_COMPUTE_SHADER = "ComputeShader", EFFECT_DOMAIN_SHADER = "DomainShader",
    EFFECT_GEOMETRY_SHADER = "GeometryShader", EFFECT_HULL_SHADER = "HullShader", EFFECT_PIXEL_SHADER = "PixelShader",
    EFFECT_VERTEX_SHADER = "VertexShader",

    // Names of the preprocessor.
    DEFINE = "define", UNDEF = "undef", INCLUDE = "include", IFDEF = "ifdef", IFNDEF = "ifndef", ELIF = "elif",
    ENDIF = "endif", ERROR = "error", WARNING = "warning", PRAGMA = "pragma", DEFINED = "defined",
    VA_ARGS = "__VA_ARGS__", VA_OPT = "__VA_OPT__", PRAGMA_OPERATOR = "_Pragma", HAS_INCLUDE = "__has_include",
    HAS_FEATURE = "__has_feature", HAS_EXTENSION = "__has_extension", HAS_BUILTIN = "__has_builtin",
    HAS_ATTRIBUTE = "__has_attribute", IS_IDENTIFIER = "__is_identifier", FILE_MACRO = "__FILE__",
    LINE_MACRO = "__LINE__", COUNTER_MACRO = "__COUNTER__", INCLUDE_LEVEL = "__INCLUDE_LEVEL__",
    HAS_CPP_ATTRIBUTE = "__has_cpp_attribute", HAS_DECLSPEC = "__has_declspec_attribute", HAS_WARNING = "__has_warning",

    // The names of operator functions. A conversion operator's target is its result type.
    OPERATOR_ADD = "operator+", OPERATOR_SUB = "operator-", OPERATOR_MUL = "operator*", OPERATOR_DIV = "operator/",
    OPERATOR_REM = "operator%", OPERATOR_SHL = "operator<<", OPERATOR_SHR = "operator>>",
    OPERATOR_BIT_AND = "operator&", OPERATOR_BIT_OR = "operator|", OPERATOR_BIT_XOR = "operator^",
    OPERATOR_LT = "operator<", OPERATOR_LE = "operator<=", OPERATOR_GT = "operator>", OPERATOR_GE = "operator>=",
    OPERATOR_EQ = "operator==", OPERATOR_NE = "operator!=", OPERATOR_AND = "operator&&", OPERATOR_OR = "operator||",
    OPERATOR_COMMA = "operator,", OPERATOR_NOT = "operator!", OPERATOR_BIT_NOT = "operator~",
    OPERATOR_CALL = "operator()", OPERATOR_INDEX = "operator[]", OPERATOR_CONVERSION = "operator(type)",

    // Types and other names with a built-in meaning.
    EMPTY = "", VOID = "void", BOOL = "bool", INT = "int", UINT = "uint", DWORD = "dword", HALF = "half",
    FLOAT = "float", DOUBLE = "double", VECTOR = "vector", MATRIX = "matrix", STRING = "string", MAIN = "main",
    VK = "vk", HLSL = "hlsl", DX = "dx", STD = "std", HANDLE = "__hlsl_resource_t", CONTAINED_TYPE = "contained_type",
    AVAILABILITY = "availability", LOAD = "Load", STORE = "Store", CONSTANT_BUFFER = "ConstantBuffer",
    TEXTURE_BUFFER = "TextureBuffer", GNU_ATTRIBUTE = "__attribute__",
    // An editor puts this name where it wants to know what could stand.
    CURSOR = "__hilsa_cursor",
}
