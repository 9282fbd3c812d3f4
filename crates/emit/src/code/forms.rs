//! The phrase book: each form of term in Python, Java, TypeScript and Rust.
//!
//! `$0` is the first part and `$*` all that follow. `@0` is put in brackets unless it binds tighter than
//! its form, and `^0` unless it is an atom.

use serde::{Deserialize, Serialize};

use super::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tightness {
    Logic,
    Comparison,
    Arithmetic,
    Atom,
}

macro_rules! forms {
    ($($tightness:ident { $($form:ident: $($pattern:literal),+;)+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(super) enum Form {
            $($($form,)+)+
        }

        impl Form {
            /// Where a row ends early, its last pattern serves the remaining targets.
            pub(super) fn pattern(self, target: Target) -> &'static str {
                let row: &[&str] = match self {
                    $($(Self::$form => &[$($pattern),+],)+)+
                };
                row[(target as usize).min(row.len() - 1)]
            }

            pub(super) fn tightness(self) -> Tightness {
                match self {
                    $($(Self::$form)|+ => Tightness::$tightness,)+
                }
            }
        }
    };
}

forms! {
    Atom {
        // Statements
        Comment: "# $0", "// $0";
        Let: "$0 = $1", "var $0 = $1;", "const $0 = $1;", "let $0 = $1;";
        Do: "$0", "$0;";
        Check: "assert $0", "assertTrue($0);", "expect($0).toBe(true);", "assert!($0);";
        CheckNot: "assert not ^0", "assertFalse($0);", "expect($0).toBe(false);", "assert!(!^0);";
        CheckEqual: "assert $0 == $1", "assertEquals($1, $0);", "expect($0).toEqual($1);",
            "assert_eq!($0, $1);";
        CheckDifferent: "assert $0 != $1", "assertNotEquals($1, $0);", "expect($0).not.toEqual($1);",
            "assert_ne!($0, $1);";
        CheckNull: "assert $0 is None", "assertNull($0);", "expect($0).toBeNull();",
            "assert_eq!($0, None);";
        CheckEmpty: "assert $0 == []", "assertEquals(List.of(), $0);", "expect($0).toEqual([]);",
            "assert!($0.is_empty());";
        CheckClose: "oclave.assert_close($*)", "Oclave.assertClose($*);", "oclave.assertClose($*);",
            "oclave::assert_close($*);";

        // The driver
        Driver: "driver.$0($*)";
        Named: "$0=$1", "$1";
        Await: "$0", "$0", "await $0", "$0";
        Watch: "driver.watch($*)";
        AssertSent: "driver.assert_sent($*)", "driver.assertSent($*)";
        Message: "oclave.message($*)", "Oclave.message($*)", "oclave.message($*)";
        AnyOrder: "oclave.any_order($*)", "Oclave.anyOrder($*)", "oclave.anyOrder($*)";
        Anything: "oclave.ANYTHING", "Oclave.ANYTHING", "oclave.ANYTHING";
        Forget: "driver.forget($0)";
        Validate: "driver.validate()";
        Arrange: "driver.arrange($*)";

        // Values
        Null: "None", "null", "null", "None";
        True: "True", "true";
        False: "False", "false";
        Integer: "$0", "$0L", "$0";
        Some: "$0", "$0", "$0", "Some($0)";
        List: "[$*]", "List.of($*)", "[$*]", "vec![$*]";
        Bag: "oclave.bag($0)", "Oclave.bag($0)", "oclave.bag($0)", "oclave::bag($0)";
        Present: "oclave.present($0)", "Oclave.present($0)", "oclave.present($0)", "$0.unwrap()";
        Newcomer: "oclave.newcomer($*)", "Oclave.newcomer($*)", "oclave.newcomer($*)",
            "oclave::newcomer($*)";
        At: "$0[$1]", "$0.get($1)", "oclave.present($0[$1])", "$0[$1]";

        // OCL's library
        Size: "len($0)", "Oclave.size($0)", "$0.length", "oclave::size($0)";
        Length: "len($0)", "Oclave.length($0)", "Array.from($0).length", "oclave::length($0)";
        Sum: "sum($0)", "Oclave.sum($0)", "oclave.sum($0)", "oclave::sum($0)";
        IsClose: "oclave.is_close($*)", "Oclave.isClose($*)", "oclave.isClose($*)",
            "oclave::is_close($*)";
        Abs: "abs($0)", "Math.abs($0)", "Math.abs($0)", "^0.abs()";
        Max: "max($*)", "Math.max($*)", "Math.max($*)", "oclave::max($*)";
        Min: "min($*)", "Math.min($*)", "Math.min($*)", "oclave::min($*)";
        ToReal: "$0", "((double) ^0)", "$0", "oclave::real($0)";
        ForAll: "oclave.for_all($0, lambda $1: $2)", "Oclave.forAll($0, $1 -> $2)",
            "$0.every(($1) => $2)", "oclave::for_all($0, |$1| $2)";
        Exists: "oclave.exists($0, lambda $1: $2)", "Oclave.exists($0, $1 -> $2)",
            "$0.some(($1) => $2)", "oclave::exists($0, |$1| $2)";
        Select: "oclave.select($0, lambda $1: $2)", "$0.stream().filter($1 -> $2).toList()",
            "$0.filter(($1) => $2)", "oclave::select($0, |$1| $2)";
        Collect: "oclave.collect($0, lambda $1: $2)", "$0.stream().map($1 -> $2).toList()",
            "$0.map(($1) => $2)", "oclave::collect($0, |$1| $2)";

        // Types
        BooleanType: "bool", "boolean", "boolean", "bool";
        IntegerType: "int", "long", "number", "i64";
        RealType: "float", "double", "number", "f64";
        BoxedBooleanType: "bool", "Boolean", "boolean", "bool";
        BoxedIntegerType: "int", "Long", "number", "i64";
        BoxedRealType: "float", "Double", "number", "f64";
        TextType: "str", "String", "string", "&'static str";
        OptionalType: "$0 | None", "$0", "$0 | null", "Option<$0>";
        ListType: "list[$0]", "List<$0>", "$0[]", "Vec<$0>";

        // What turns a value of the code into one of such a type. Rust infers it.
        ReadBoolean: "oclave.boolean", "Oclave::bool", "oclave.boolean";
        ReadInteger: "oclave.integer", "Oclave::integer", "oclave.integer";
        ReadReal: "oclave.real", "Oclave::real", "oclave.real";
        ReadText: "oclave.text", "Oclave::text", "oclave.text";
        ReadLiteral: "code.literal($0)";
        ReadHandle: "$0", "$0::new", "oclave.handle($0)";
        ReadOptional: "oclave.optional($0)", "Oclave.optional($0)", "oclave.optional($0)";
        ReadList: "oclave.many($0)", "Oclave.many($0)", "oclave.many($0)";
        Constant: "code.constant($0, $1)", "$1", "code.constant($0, $1)";
    }
    Arithmetic {
        Negate: "-^0";
        Add: "@0 + @1";
        Subtract: "@0 - @1";
        Multiply: "@0 * @1";
        Divide: "@0 / @1";
        Div: "oclave.div($*)", "@0 / @1", "Math.trunc(@0 / @1)", "@0 / @1";
        Mod: "oclave.mod($*)", "@0 % @1";
    }
    Comparison {
        Equal: "@0 == @1", "Oclave.same($*)", "oclave.same($*)", "@0 == @1";
        NotEqual: "@0 != @1", "!Oclave.same($*)", "!oclave.same($*)", "@0 != @1";
        IsNull: "@0 is None", "@0 == null", "@0 === null", "^0.is_none()";
        IsNotNull: "@0 is not None", "@0 != null", "@0 !== null", "^0.is_some()";
        Excludes: "@1 not in @0", "!$0.contains($1)", "!oclave.includes($*)", "!oclave::includes($*)";
        Less: "@0 < @1";
        LessOrEqual: "@0 <= @1";
        Greater: "@0 > @1";
        GreaterOrEqual: "@0 >= @1";
        Includes: "@1 in @0", "$0.contains($1)", "oclave.includes($*)", "oclave::includes($*)";
    }
    Logic {
        Not: "not ^0", "!^0";
        And: "@0 and @1", "@0 && @1";
        Or: "@0 or @1", "@0 || @1";
        If: "@1 if @0 else @2", "@0 ? @1 : @2", "@0 ? @1 : @2", "if $0 { $1 } else { $2 }";
    }
}
