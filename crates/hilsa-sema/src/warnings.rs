//! The checker's named warnings.

hilsa_core::warnings! {
    TRUNCATION: "conversion", SharedWithDxc, "An implicit conversion drops components of a vector or matrix.";
    NARROWING: "conversion", Own, "A value is stored in a variable of a narrower type.";
    LITERAL_CONVERSION: "literal-conversion", SharedWithDxc, "A literal with a fraction is stored in an integer.";
    CONSTANT_CONVERSION: "literal-conversion", Own, "Any other constant with a fraction is stored in integers.";
    ASSIGNED_CONDITION: "parentheses", SharedWithDxc, "An assignment is used as a condition.";
    UNUSED_COMPARISON: "unused-comparison", SharedWithDxc, "A comparison stands as a statement.";
    UNUSED_VALUE: "unused-value", SharedWithDxc, "A statement computes a value and does nothing with it.";
    COMPARISON_IN_BITWISE: "parentheses", SharedWithDxc, "A comparison is an operand of `&`, `|` or `^` without parentheses.";
    SUM_IN_SHIFT: "shift-op-parentheses", SharedWithDxc, "A sum is an operand of a shift without parentheses.";
    // DXC gives these two as well, but not in a macro's arguments, which the checker cannot tell from other text.
    AND_IN_OR: "logical-op-parentheses", Own, "`&&` is an operand of `||` without parentheses.";
    AND_IN_BITWISE_OR: "bitwise-op-parentheses", Own, "`&` is an operand of `|` without parentheses.";
    EMPTY_BODY: "empty-body", SharedWithDxc, "A semicolon follows the condition of an `if`.";
    DANGLING_ELSE: "dangling-else", SharedWithDxc, "An `else` follows two `if`s without braces.";
    MISSING_CASE: "switch", SharedWithDxc, "A `switch` on an enum has no `default`, and no case for one of its values.";
    BOOLEAN_SWITCH: "switch-bool", SharedWithDxc, "The selector of a `switch` is a `bool`.";
    SELF_INITIALIZED: "uninitialized", SharedWithDxc, "A variable is read by its own initializer.";
    SOMETIMES_UNWRITTEN: "parameter-usage", SharedWithDxc, "Only one branch of an `if` writes to a scalar `out` parameter.";
    CONST_OUTPUT: "const-inout", Strict, "A `const` struct is passed to an `inout` parameter of a method, which may change it.";
    COMMA_INITIALIZER: "comma-in-init", SharedWithDxc, "A vector is initialised by a list in bare parentheses.";
    UNWRITTEN_SCALAR: "parameter-usage", SharedWithDxc, "A function never writes to a scalar `out` parameter.";
    UNWRITTEN_OUTPUT: "parameter-usage", Own, "A function never writes to an `out` vector or matrix.";
    LITERAL_SHIFT: "ambig-lit-shift", SharedWithDxc, "A literal is shifted by a variable, so its width is a guess.";
    FOR_REDEFINITION: "for-redefinition", SharedWithDxc,
        "Before HLSL 2021, a variable clashes with that of an earlier `for` loop.";
    UNKNOWN_ATTRIBUTE: "unknown-attributes", SharedWithDxc, "An attribute is not known.";
    IGNORED_ATTRIBUTE: "ignored-attributes", Own, "An attribute has no effect where it stands, or for this target.";
    IGNORED_INITIALIZER: "ignored-initializer", Own, "A constant that the host provides has an initializer.";
    MISSING_RETURN: "return-type", ErrorByDefault, "A function can reach its end without returning a value.";
    ARRAY_BOUNDS: "array-bounds", ErrorByDefault, "A constant index lies outside its array, vector or matrix.";
    MIN_PRECISION: "conversion", SharedWithDxc, "A minimum-precision type is replaced by a wider one.";
    ARRAY_LENGTH: "deprecated", SharedWithDxc, "The `Length` of an array exists only in HLSL 2016.";
    IGNORED_REGISTER: "ignored-register", Strict, "A local variable has a `register`, which binds nothing.";
    SCALAR_OUTPUT: "scalar-out-argument", Strict, "A scalar is passed to an `out` or `inout` vector parameter.";
    OUTPUT_OVERLOAD: "out-inout-overload", Strict, "Two overloads differ only in `out` against `inout`.";
    ELEMENT_TYPE: "resource-element-type", Strict,
        "A typed resource holds `bool`, or a constant buffer holds resources.";
    UNAVAILABLE: "hlsl-availability", ErrorByDefault,
        "A function is called that the shader model or the stage does not have.";
    UNAVAILABLE_BUT_HARMLESS: "hlsl-availability", Strict,
        "An intrinsic that the shader model or the stage does not have is called in dead code, or for SPIR-V.";
    SPEC_CONSTANT: "spec-constant", Strict, "A specialisation constant is not `const`, or has two ids.";
}
