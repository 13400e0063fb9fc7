//! The kinds of error. Tools match on their names, so a name keeps its meaning from one release to the next.

macro_rules! codes {
    ($($variant:ident: $name:literal, $doc:literal;)*) => {
        /// What kind of mistake an error reports.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code {
            $(#[doc = $doc] $variant,)*
        }

        const CODES: &[(Code, &str, &str)] = &[$((Code::$variant, $name, $doc),)*];
    };
}

impl Code {
    pub fn all() -> impl Iterator<Item = Self> {
        CODES.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        CODES[self as usize].1
    }

    /// One sentence for the list of errors.
    pub fn doc(self) -> &'static str {
        CODES[self as usize].2
    }
}

codes! {
    // Preprocessor
    InvalidDirective: "invalid-directive", "A preprocessor directive is unknown, malformed or out of place.";
    ErrorDirective: "error-directive", "An `#error` directive was reached.";
    InvalidIfExpression: "invalid-if-expression", "The condition of an `#if` or `#elif` cannot be evaluated.";
    InvalidMacro: "invalid-macro", "A macro's definition is malformed, or its `##` gives no token.";
    MacroArguments: "macro-arguments", "A macro is called with the wrong number of arguments, or without a `)`.";
    IncludeFailed: "include-failed", "An included file cannot be found or read.";

    // Syntax
    Syntax: "syntax", "The tokens do not form HLSL.";
    InvalidLiteral: "invalid-literal", "A number, character or string is malformed.";
    NotInHlsl: "not-in-hlsl", "A construct of C++ that HLSL does not have.";
    LanguageVersion: "language-version", "The construct needs a later `-HV`.";
    Unsupported: "unsupported", "A feature of HLSL that hilsa does not compile.";

    // Names and declarations
    UndeclaredName: "undeclared-name", "A name is not declared where it is looked for.";
    AmbiguousName: "ambiguous-name", "A name is declared in several visible namespaces.";
    WrongKindOfName: "wrong-kind-of-name", "A name does not stand for what its place needs, such as a type or a value.";
    Redefinition: "redefinition", "A name is declared twice, or is built in.";
    MisplacedDeclaration: "misplaced-declaration", "A declaration stands where its kind cannot.";
    InvalidModifier: "invalid-modifier", "A modifier does not suit the declaration, or contradicts another.";
    InvalidAttribute: "invalid-attribute", "An attribute is out of place, or its arguments are wrong.";
    InvalidAnnotation: "invalid-annotation", "A semantic, register, `packoffset` or payload qualifier is out of place.";
    InvalidFunction: "invalid-function", "A function's result or parameters are not allowed.";
    InvalidBase: "invalid-base", "A struct or enum cannot be based on this type.";
    InvalidBitField: "invalid-bit-field", "A bit-field has the wrong type, width or place.";
    InvalidArray: "invalid-array", "An array's length or element type is not allowed.";
    MissingArrayLength: "missing-array-length", "The array needs a length here.";
    IncompleteType: "incomplete-type", "The type has no definition or size here.";
    InvalidElementType: "invalid-element-type", "A vector, matrix, resource or patch cannot hold this type.";
    InvalidHandle: "invalid-handle", "The attributes of a `__hlsl_resource_t` are wrong.";
    InvalidSubobject: "invalid-subobject", "A string or a state subobject has the wrong initializer.";
    CannotDeduce: "cannot-deduce", "The type that `auto` stands for cannot be found.";
    StaticAssertion: "static-assertion", "A static assertion failed.";

    // Expressions and statements
    NotConstant: "not-constant", "The value must be known at compile time.";
    TypeMismatch: "type-mismatch", "The value does not have the type that its place needs.";
    InvalidOperands: "invalid-operands", "An operator cannot be applied to these types.";
    NoSuchMember: "no-such-member", "The type has no such member or swizzle.";
    InvalidIndex: "invalid-index", "The value cannot be indexed in this way.";
    NotAssignable: "not-assignable", "The target of an assignment or output cannot be written.";
    InvalidInitializer: "invalid-initializer", "An initializer or constructor has the wrong number of values.";
    NoMatchingFunction: "no-matching-function", "No function of that name takes these arguments.";
    AmbiguousCall: "ambiguous-call", "Several functions fit a call equally well.";
    InvalidArgument: "invalid-argument", "An argument is not of the kind that its parameter needs.";
    InvalidJump: "invalid-jump", "A `break`, `continue` or label has no statement that it belongs to.";
    DuplicateCase: "duplicate-case", "A `switch` has the same label twice.";
    InvalidReturn: "invalid-return", "A `return` does not suit the function's result.";
    Recursion: "recursion", "A function calls itself, directly or not.";
    UndefinedFunction: "undefined-function", "A function is called but never defined.";
    EndlessLoop: "endless-loop", "A loop has no way out.";

    // Templates
    InvalidTemplate: "invalid-template", "A template's declaration is malformed.";
    TemplateArguments: "template-arguments", "The arguments do not suit the template's parameters.";
    InvalidSpecialization: "invalid-specialization", "A specialisation does not match its template, or comes too late.";

    // Resources
    InvalidRegister: "invalid-register", "A `register` does not suit what it is written on.";
    InvalidPackoffset: "invalid-packoffset", "A `packoffset` is misaligned, overlaps another or is missing.";
    BindingOverlap: "binding-overlap", "Two resources take the same register.";
    OutOfBindings: "out-of-bindings", "No register or binding is left for a resource.";
    InvalidVulkanResource: "invalid-vulkan-resource", "A `vk::` attribute does not suit the resource or variable.";
    InvalidResourceUse: "invalid-resource-use", "A resource or stream is used in a way that no shader can express.";
    UnassignedResource: "unassigned-resource", "A resource variable is used before it is assigned.";
    InvalidAtomic: "invalid-atomic", "The destination of an atomic operation does not allow it.";
    InvalidRootSignature: "invalid-root-signature", "A root signature is malformed or contradicts itself.";
    RootSignatureMismatch: "root-signature-mismatch", "The root signature does not bind what the shader uses.";

    // Entry points and stages
    InvalidEntryPoint: "invalid-entry-point", "An entry point is missing, overloaded or named twice.";
    InvalidExport: "invalid-export", "A library cannot export or import this.";
    StageAttribute: "stage-attribute", "An entry point lacks an attribute of its stage, or has a wrong one.";
    ThreadGroupSize: "thread-group-size", "The size of the thread group does not suit the stage or its derivatives.";
    StageParameter: "stage-parameter", "An entry point's parameters or result do not suit its stage.";
    InvalidVaryingType: "invalid-varying-type", "The type cannot pass between stages.";
    MissingSemantic: "missing-semantic", "A stage input or output has no semantic.";
    InvalidSemantic: "invalid-semantic", "A semantic does not suit its stage, type or index.";
    DuplicateSemantic: "duplicate-semantic", "Two stage inputs or outputs have the same semantic.";
    InvalidInterpolation: "invalid-interpolation",
        "An input is interpolated or evaluated in a way that does not suit it.";
    InvalidLocation: "invalid-location", "A `vk::location`, `vk::index` or `vk::builtin` is wrong or missing.";
    UnwrittenOutput: "unwritten-output", "An output that must be written is not.";
    MeshCall: "mesh-call", "`DispatchMesh` or `SetMeshOutputCounts` is not called once on every path.";
    PayloadAccess: "payload-access", "The access qualifiers of a ray payload are wrong.";

    // Availability
    ShaderModel: "shader-model", "The construct needs a later shader model, or 16-bit types.";
    WrongStage: "wrong-stage", "The construct is not available in this stage.";
    NotInDxil: "not-in-dxil", "DXIL cannot express the construct.";
    NotInSpirv: "not-in-spirv", "SPIR-V for Vulkan cannot express the construct.";
    SpirvEnvironment: "spirv-environment", "The construct needs another `-fspv-target-env` or `-fspv-extension`.";

    // Limits
    NestingLimit: "nesting-limit", "Code, types, includes or instantiations nest too deeply.";
    ExpansionLimit: "expansion-limit", "Macros, includes or templates expand to too much.";
    TypeTooLarge: "type-too-large", "A type or variable is too large.";
    CodeTooLarge: "code-too-large", "The code is too large once it is inlined and unrolled, or for SPIR-V.";
    ResourceLimit: "resource-limit",
        "The shader has too many resources, or a buffer, payload or its shared memory is too large.";
    SignatureOverflow: "signature-overflow", "The stage's inputs or outputs do not fit.";
    TooManyErrors: "too-many-errors", "The compile stopped after too many errors.";

    // Linking
    InvalidLibrary: "invalid-library", "An input of the linker is damaged, or is no DXIL library.";
    LinkConflict: "link-conflict", "Libraries disagree on a function, a variable, a resource or an option.";

    // The compile itself
    InvalidOptions: "invalid-options", "The options contradict each other.";
    UnreadableInput: "unreadable-input", "The input file cannot be read.";
    Host: "host", "The program that runs the compile has a fault of its own to report.";
    Internal: "internal", "The compiler has a bug.";
}
