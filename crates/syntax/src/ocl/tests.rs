use super::*;

/// The tree, with every operator in brackets.
fn shape(tree: &Expression, text: &str) -> String {
    let mut parts = Vec::new();
    tree.kind.for_each_child(&mut |child| parts.push(shape(child, text)));
    match &*tree.kind {
        ExpressionKind::Binary { operator, .. } => {
            format!("({} {} {})", parts[0], operator.symbol(), parts[1])
        }
        ExpressionKind::Literal(Literal::String(value)) => format!("{value:?}"),
        ExpressionKind::Literal(_) | ExpressionKind::EnumLiteral(_) | ExpressionKind::Type(_) => {
            text[tree.range].into()
        }
        ExpressionKind::Feature(feature) => {
            let name = format!("{}{}", feature.name.text, if feature.at_pre { "@" } else { "" });
            if parts.is_empty() { name } else { format!("{name}<{}>", parts.join(" ")) }
        }
        ExpressionKind::Iteration(it) => {
            format!("{}/{}<{}>", it.name.text, it.variables.len(), parts.join(" "))
        }
        ExpressionKind::Unary(operator, _) => format!("{operator:?}<{}>", parts[0]),
        other => {
            let kind: String =
                format!("{other:?}").chars().take_while(char::is_ascii_alphabetic).collect();
            format!("{kind}<{}>", parts.join(" "))
        }
    }
}

#[track_caller]
fn check(text: &str, expected: &str) {
    let parsed = parse_expression(text, 0.into());
    let errors: String =
        parsed.errors.iter().map(|error| format!(" ! {}", error.message)).collect();
    assert_eq!(shape(&parsed.tree, text) + &errors, expected);
}

#[test]
fn precedence() {
    check(
        "a implies b xor c or d and e = f < g + h * -i",
        "(a implies (b xor (c or (d and (e = (f < (g + (h * Negate<i>))))))))",
    );
    check("a implies b implies c", "((a implies b) implies c)");
    check("a - b - c div d mod e", "((a - b) - ((c div d) mod e))");
    check("not a = b", "(Not<a> = b)");
    check("a and not let x = 1, y = 2 in x or y", "(a and Not<Let<1 2 (x or y)>>)");
    check("!a && b != 1 || c == #gold % 2", "((Not<a> and (b <> 1)) or (c = (#gold mod 2)))");
}

#[test]
fn forms() {
    check("3.9.floor + 3.abs + 1e3 + 0xFF", "(((floor<3.9> + abs<3>) + 1e3) + 0xFF)");
    check("Set{1..3, 5}->sum", "sum<Collection<1 3 5>>");
    check("Set(Integer){}->forAll(a, b : Integer | a = b)", "forAll/2<Collection<> (a = b)>");
    check("s->iterate(t : List<T> = u | t)", "iterate/0<s u t>");
    check("a.b@pre[1].f@pre(2).g()@pre", "g@<f@<Qualified<b@<a> 1> 2>>");
    check("Tuple{a : Boolean = x and y}.a", "a<Tuple<(x and y)>>");
    check("Money{amount = -1}", "Record<Negate<1>>");
    check(r"'it\'s' '\u00e9\n' -- note", r#""it'sé\n""#);
    check(r"a /* b */ +\n/' c '/ d", "(a + d)");
}

#[test]
fn keywords_are_names_where_they_can_be() {
    check(
        "mod + div + in + Tuple + body + context",
        "(((((mod + div) + in) + Tuple) + body) + context)",
    );
    check("a.in.mod(2) = Status::invalid or _'and'", "((mod<in<a> 2> = invalid) or and)");
}

#[test]
fn half_typed_text_gives_a_tree() {
    check("a.", "Broken<<a>> ! expected a name after `.`");
    check("xs->select(x | x.", "Broken<select/1<xs <x>>> ! expected a name after `.`");
    check("if a then b", "Broken<If<a b >> ! expected `else` after `b`");
    check("f(a b)", "Broken<f<a>> ! expected `)`, found `b`");
    check("a = 'b", "Broken<(a = )> ! this string is never closed");
    check("", "Broken<> ! expected an expression");
}

#[test]
fn deep_text_is_refused_once() {
    let deep = 20_000;
    for text in [
        "not ".repeat(deep) + "a",
        "a + ".repeat(deep) + "a",
        "a".to_owned() + &".b".repeat(deep),
        "f(".repeat(deep) + &")".repeat(deep),
        "let a = 1".to_owned() + &", a = 1".repeat(deep) + " in a",
        "s->forAll(a".to_owned() + &", a".repeat(deep) + " | a)",
        "let a : T".to_owned() + &"[]".repeat(deep) + " = 1 in a",
    ] {
        let parsed = parse_expression(&text, 0.into());
        assert_eq!(parsed.errors.len(), 1);
        assert!(parsed.errors[0].message.contains("nested more than 200"));
        assert!(parsed.tree.height <= NESTING_LIMIT + 1);
    }
}

#[test]
fn type_spellings() {
    fn spell(type_name: &TypeName) -> String {
        match &*type_name.kind {
            TypeNameKind::Named(path) | TypeNameKind::Generic(path, _) => path.to_string(),
            TypeNameKind::Collection(kind, element) => format!("{kind:?}({})", spell(element)),
            TypeNameKind::Optional(inner) => spell(inner) + "?",
            TypeNameKind::Tuple(parts) => format!("Tuple/{}", parts.len()),
            TypeNameKind::Broken => "broken".into(),
        }
    }
    for (text, expected) in [
        ("List<Set<T>>", "Sequence(Set(T))"),
        ("const std::vector<unsigned int>&", "Sequence(unsigned int)"),
        ("Optional[list[str]]", "Sequence(str)?"),
        ("T[][0..1]", "Sequence(T)?"),
        ("T[1..*]", "Set(T)"),
        ("Map<K, V>", "Map"),
        ("Bag(Tuple(a : Real, b : T))", "Bag(Tuple/2)"),
        ("List<", "broken"),
    ] {
        assert_eq!(spell(&parse_type(text, 0.into()).tree), expected);
    }
}

/// Each context's class and its clauses' keywords, then the errors.
fn outline(parsed: &Parsed<Document>, text: &str) -> String {
    let contexts = parsed.tree.contexts.iter().map(|context| {
        let class = context.header.as_ref().map_or("-".into(), |header| header.class.to_string());
        context.clauses.iter().fold(class, |all, clause| all + " " + &text[clause.keyword])
    });
    let errors = parsed.errors.iter().map(|error| format!("! {}", error.message));
    contexts.chain(errors).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn check_note(text: &str, expected: &str) {
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        assert_eq!(
            parse_note(&text, 0.into()).map_or("prose".into(), |it| outline(&it, &text)),
            expected
        );
    }
}

#[test]
fn complete_ocl() {
    let text = "import 'a.puml' package p context c : A inv body: body = post inv: x@pre
        static def: f(init : Integer) : Integer = init partition big: x > 9
        context A::f(x : Integer) : List<T> pre: s->exists(pre : T | pre) post named: true modifies: a, b.c
        context A::x : Integer init: 0 derive : 1 endpackage";
    let parsed = parse_document(text, 0.into());
    assert_eq!(
        outline(&parsed, text),
        "A inv inv def partition; A pre post modifies; A init derive"
    );
    assert_eq!(parsed.tree.imports[0].path, "a.puml");
    assert_eq!(parsed.tree.contexts[2].package.as_ref().map(Path::to_string).as_deref(), Some("p"));
}

#[test]
fn a_bad_clause_costs_one_clause() {
    check_note("inv a: x.\ninv b: y", "- inv inv; ! expected a name after `.`");
    check_note("inv: f(\ninv: y", "- inv inv; ! expected an expression after `(`");
    check_note("inv:\ninv: y", "- inv inv; ! expected an expression");
    check_note("pre: x >\ncontext A\ninv: y", "- pre; A inv; ! expected an expression after `>`");
    check_note("context A::(\ninv: x\ncontext B inv: y", "B inv; ! expected a name, found `(`");
    check_note("inv: x\ninv y > 0\ninv: z", "- inv inv; ! expected `:` after `inv`");
}

#[test]
fn notes() {
    check_note("context A::f() :\npre named: x", "A pre");
    check_note("context is everything\npost it on the wall", "prose");
    check_note("Rules\n----\n**inv** a__b: x\n<b>pre:</b> y\n====\n//post//: z", "- inv pre post");
    check_note("**context** A **inv:** x", "A inv");
    check_note(r"Rules\ninv: x\ninv: y", "- inv inv");
    check_note("inv: x\n' it's a comment\n'@req R1\ninv: y", "- inv inv");
    let parsed = parse_note("Title\ninv: name =\n  'Ada'", 100.into()).unwrap();
    assert_eq!(
        (parsed.errors.len(), parsed.tree.dropped_lines),
        (0, vec![crate::TextRange::at(120.into(), 1.into())])
    );
}

#[test]
fn prefixes() {
    for (text, expected) in [
        ("3a, B2/4.1b *[i in xs[1]]: go()", "3a B2/4.1b*[i in xs[1]]go()"),
        ("1: [user's ok] say hello ", "/1[user's ok]say hello"),
        ("2. Log in", "/2[]Log in"),
        ("1.2 x := f()", "/1.2[]x := f()"),
        ("[s = ']'] f()", "/[s = ']']f()"),
    ] {
        let prefix = split_prefix(text, 0.into());
        let before: Vec<_> =
            prefix.predecessors.iter().map(|number| number.text.as_str()).collect();
        let number = prefix.number.as_ref().map_or("", |number| &text[number.range]);
        let (star, guard) =
            (if prefix.repeats { "*" } else { "" }, prefix.guard.map_or("", |guard| &text[guard]));
        assert_eq!(
            format!("{}/{number}{star}[{guard}]{}", before.join(" "), &text[prefix.rest]),
            expected
        );
    }
    for prose in [
        "200 OK",
        "12:30 lunch",
        "1, 2, 3",
        "A1 := 2",
        "**bold**",
        "[[http://a]]",
        "42",
        "2 * 3",
        "[open",
    ] {
        assert_eq!(&prose[split_prefix(prose, 0.into()).rest], prose);
    }
}

fn action(action: &Action, text: &str) -> String {
    match &action.kind {
        ActionKind::Expression(value) => shape(value, text),
        ActionKind::Assign { target, value } => {
            format!("{} := {}", shape(target, text), shape(value, text))
        }
        ActionKind::Send { receiver, signal, arguments } => {
            format!("send {} {} {}", receiver.is_some(), signal.text, arguments.len())
        }
        ActionKind::Create { target, class, values } => {
            format!("create {} {} {}", target.is_some(), class.is_some(), values.len())
        }
        ActionKind::Throw(name) => format!("throw {}", name.text),
    }
}

#[test]
fn messages() {
    for (text, expected) in [
        ("7a [free]: ok := kind = Kind::general", "ok := (kind = general)"),
        ("create(a = x and y, b = 2)", "create false false 2"),
        ("c := create p::Card", "create true true 0"),
        ("<<create>>", "create false false 0"),
        ("throw Timeout", "throw Timeout"),
        ("return a + 1", "(a + 1)"),
        ("send(x)", "send<x>"),
    ] {
        let parsed = parse_message(text, 0.into());
        assert_eq!(
            (action(&parsed.tree.action.unwrap(), text).as_str(), parsed.errors),
            (expected, vec![])
        );
    }
    assert_eq!(parse_message("1: create(5)", 0.into()).errors[0].message, "this is not a creation");
}

#[test]
fn guards_and_loops() {
    let guard = |text| parse_guard(text, 0.into()).tree.kind;
    assert_eq!(
        (guard("[else]"), guard("\"a ] b\"")),
        (GuardKind::Else, GuardKind::Quoted("a ] b".into()))
    );
    assert!(matches!(guard("[throws Late]"), GuardKind::Throws(name) if name.text == "Late"));
    let header = |text| parse_loop_header(text, 0.into()).tree;
    assert!(matches!(
        header("(0, *) [more]"),
        LoopHeader::Bounds { max: None, guard: Some(_), .. }
    ));
    assert!(
        matches!(header("3 times"), LoopHeader::Bounds { min, max: Some(max), .. } if min == max)
    );
    assert!(
        matches!(header("for each x in xs"), LoopHeader::Each { variable, .. } if variable.text == "x")
    );
    assert!(
        matches!(header("[i := 1..n]"), LoopHeader::Each { collection, .. } if !collection.is_broken())
    );
    assert!(matches!(header("f(a, b)"), LoopHeader::While(_)));
}

#[test]
fn transitions() {
    let text = r"go(a, b : Integer), after(d * 2 s), when(x)\n[a / b > 1] / x := a / 2; send t.s(1); stop();";
    let Parsed { tree, errors } = parse_transition(text, 0.into());
    assert_eq!(errors, []);
    let [event, after, when] = [0, 1, 2].map(|index| &tree.triggers[index].kind);
    assert!(matches!(event, TriggerKind::Event { parameters, .. } if parameters.len() == 2));
    assert!(matches!((after, when), (TriggerKind::After { unit: 1000, .. }, TriggerKind::When(_))));
    assert_eq!(&text[tree.guard.unwrap().range], "a / b > 1");
    assert_eq!(
        tree.actions.iter().map(|it| action(it, text)).collect::<Vec<_>>(),
        ["x := (a / 2)", "send true s 1", "stop"]
    );
    assert!(parse_transition("tick / defer", 0.into()).tree.defers);
    assert_eq!(
        parse_transition("after(5)", 0.into()).errors[0].message,
        "this delay has no unit of time"
    );
    assert_eq!(
        parse_transition("go [a > 1", 0.into()).errors[0].message,
        "a guard must end with `]`"
    );
}

#[test]
fn any_text_parses_within_its_own_range() {
    let words: Vec<&str> = "a|1|2.5|'s'|'|\"|é|«| | |\n|\\n|\\|(|)|[|]|{|}|.|..|->|,|:|::|:=|;|/|*|**|-|=|<|@pre|#|if |then |else |\
        endif |let |in |inv|context |def|static |endpackage|create |send |after|when |times|test |of |given |sends |/*|_'|=======|Tuple"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..6_000 {
        let mut text = random.choice(["", "", "inv: ", "test a of b { ", "1"]).unwrap().to_owned();
        text.extend((0..random.usize(..10)).map(|_| words[random.usize(..words.len())]));
        let base = 7.into();
        let errors = [
            parse_expression(&text, base).errors,
            parse_type(&text, base).errors,
            parse_document(&text, base).errors,
            parse_note(&text, base).map(|note| note.errors).unwrap_or_default(),
            parse_message(&text, base).errors,
            parse_loop_header(&text, base).errors,
            parse_transition(&text, base).errors,
            crate::suite::parse_suite(&text, base).errors,
        ];
        assert!(
            errors
                .iter()
                .flatten()
                .all(|error| text.get(std::ops::Range::from(error.range - base)).is_some()),
            "{text}"
        );
    }
}
