//! The trees that statements give.

use super::outline::outline;
use crate::diagram::{Body, parse};

#[track_caller]
fn check_body(source: &str, expected: &str) {
    let diagram = parse(source);
    assert_eq!(diagram.errors, []);
    assert_eq!(outline(source, &diagram.body), expected);
}

#[track_caller]
fn check_notes(source: &str, expected: &str) {
    let notes = parse(source).notes;
    let bodies: Vec<_> = notes.iter().map(|note| &source[note.body]).collect();
    assert_eq!(format!("{} {}", outline(source, &notes), bodies.join("|")), expected);
}

#[track_caller]
fn check_member(line: &str, expected: &str) {
    let source = format!("class A {{\n{line}\n}}");
    let Body::Class(structure) = parse(&source).body else { panic!("not a class diagram") };
    assert_eq!(outline(&source, &structure.entities[0].members[0]), expected);
}

#[track_caller]
fn check_errors(source: &str, expected: &[(&str, &str)]) {
    let errors = parse(source).errors;
    assert_eq!(
        errors
            .iter()
            .map(|error| (&source[error.range], error.message.as_str()))
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn members() {
    check_member("balance : Integer", "Member(Attribute balance type_text=Integer)");
    check_member(
        "- {static} limit : int = 50 {readOnly}",
        "Member(Attribute visibility=Private is_static is_read_only limit type_text=int default=50)",
    );
    check_member(
        "/ age : Integer [0..1]",
        "Member(Attribute is_derived age type_text=Integer multiplicity='0..1')",
    );
    check_member(
        "+ List<Map<A, B>> items",
        "Member(Attribute visibility=Public items type_text='List<Map<A, B>>')",
    );
    check_member(
        "private static final unsigned long count = 0;",
        "Member(Attribute visibility=Private is_static count type_text='unsigned long' default=0)",
    );
    check_member(
        "{abstract} # find(id : Integer, Map<K, V> index, int n = 1) : Member [*] {query, async}",
        "Member(Operation visibility=Protected is_abstract is_query is_async find type_text=Member \
         multiplicity='*' parameters=[Parameter(id type_text=Integer) Parameter(index type_text='Map<K, V>') \
         Parameter(n type_text=int default=1)])",
    );
    check_member(
        "const Foo& get(int) const",
        "Member(Operation get type_text='const Foo&' parameters=[Parameter(int)])",
    );
    check_member("size() -> usize", "Member(Operation size type_text=usize)");
    check_member(
        "tags : Set(String) = Set{1, 2}",
        "Member(Attribute tags type_text='Set(String)' default='Set{1, 2}')",
    );
    check_member("std::string name", "Member(Attribute name type_text='std::string')");
    check_member("Größe : Maß", "Member(Attribute Größe type_text=Maß)");
    check_member("any words at all", "Member(Text 'any words at all')");
    check_member(
        "<<create>> +operator==(const A<B<C>> &) : bool",
        "Member(Text visibility=Public 'operator==(const A<B<C>> &) : bool')",
    );
}

#[test]
fn classes() {
    check_body(
        "abstract class \"A b\" as A<T> <<(C,#red) one>> <<two>> #red extends B implements I, J",
        "Class(Structure(entities=[Entity(AbstractClass A display='A b' generics=T stereotypes=[one two] \
         extends=[B] implements=[I J])]))",
    );
    check_body(
        "enum E {\n  a, b\n  --\n  c\n}",
        "Class(Structure(entities=[Entity(Enum E members=[Member(Attribute a) Member(Attribute b) \
         Member(Attribute c)])]))",
    );
    check_body(
        "package p {\nnamespace q {\nobject o\n}\no : x = 1",
        "Class(Structure(packages=[Package(p unclosed) Package(q parent=0)] entities=[Entity(Object o package=1) \
         Entity(Addition o members=[Member(Attribute x default=1)] package=0)]))",
    );
}

#[test]
fn relations() {
    check_body(
        "A [key : int] \"1\"/owner *-[#red]-> \"0..* items {ordered}\" B : holds >",
        "Class(Structure(relations=[Relation(left=End(A quoted=1 role=owner qualifier='key : int' \
         head=Composition) right=End(B quoted='0..* items {ordered}' head=Arrow) label=holds)]))",
    );
    check_body(
        "A <|.. B\nA}o--||B\nA -[hidden]- B",
        "Class(Structure(relations=[Relation(left=End(A head=Triangle) right=End(B) dotted) Relation(left=End(A \
         head=ZeroOrMany) right=End(B head=ExactlyOne))]))",
    );
    check_body(
        "class A\nA::m --> ns::B\n(A, B) . C",
        "Class(Structure(entities=[Entity(Class A)] relations=[Relation(left=End(A member=m) right=End('ns::B' \
         head=Arrow))] association_classes=[AssociationClass(left=A right=B class=C)]))",
    );
    check_body(
        "my-class --xylophone",
        "Class(Structure(relations=[Relation(left=End('my-class') right=End(xylophone))]))",
    );
}

#[test]
fn use_cases() {
    check_body(
        "actor \"A user\" as U\n(Log in) as (L)\nU --> (L)\n:Admin: -|> U",
        "UseCase(Structure(entities=[Entity(Actor U display='A user') Entity(UseCase L display='Log in')] \
         relations=[Relation(left=End(U) right=End(L shape=UseCase head=Arrow)) Relation(left=End(Admin \
         shape=Actor) right=End(U head=Triangle))]))",
    );
}

#[test]
fn messages() {
    check_body(
        "actor U as \"User\"\nU -> B ++ : go\nU <<-- B --\n[-> U\nU ->x]\nU -> \"C c\" as C ** : new\nreturn done",
        "Sequence(participants=[Participant(Actor U display=User) Participant(Participant C display='C c')] \
         [Message(from=U to=B label=go activates) Message(from=B to=U is_reply is_async deactivates) \
         Message(to=U) Message(from=U is_lost) Message(from=U to=C label=new creates) Return(done)])",
    );
    check_body(
        "control -> control : go\nloop -> end & other",
        "Sequence([Message(from=control to=control label=go) Message(from=loop to=end) Message(from=loop \
         to=other)])",
    );
    check_body(
        "create entity E\nactivate E\n== a ==\n... b ...\nref over E, F\n  c\nend ref\ndestroy E",
        "Sequence(participants=[Participant(Entity E)] [Create(E) Activate(E) Divider(a) Delay(b) \
         Reference(over=[E F] label=c) Destroy(E)])",
    );
}

#[test]
fn fragments() {
    check_body(
        "A -> B\nalt#red [x > 0]\n  loop 3\n    note over A : n\n  end\nelse\n  opt\n    B -> A",
        "Sequence([Message(from=A to=B) Fragment(Alt operands=[Operand(guard='[x > 0]' [Fragment(Loop \
         operands=[Operand(guard=3 [Note(0)])])]) Operand([Fragment(Opt operands=[Operand([Message(from=B \
         to=A)])] unclosed)])] unclosed)])",
    );
}

#[test]
fn states() {
    check_body(
        "[*] -> A\nA : entry / go\nB <-up- A : e [g] / a\nB --> A[H*]\nstate C <<choice>>",
        "State(StateMachine(regions=[Region([Transition(from=Terminal() to=State(A)) Description(state=A \
         text='entry / go') Transition(from=State(A) to=State(B) label='e [g] / a') Transition(from=State(B) \
         to=History(state=A deep)) State(C Choice stereotypes=[choice])])]))",
    );
    check_body(
        "state \"Long\" as A {\n  [*] --> B\n  --\n  state D {\n    D --> ==F==",
        "State(StateMachine(regions=[Region([State(A display=Long regions=[Region([Transition(from=Terminal() \
         to=State(B))]) Region([State(D regions=[Region([Transition(from=State(D) to=Bar(F))])] unclosed)])] \
         unclosed)])]))",
    );
}

#[test]
fn activities() {
    check_body(
        "|Lane|\nstart\n#red:one\n two;\n:wait; <<input>>\n-> go;\n:old>\n:style;\nstop",
        "Activity(Current([Swimlane(Lane) Start Action(label='one\\n two') Action(label=wait Input) Arrow(go) \
         Action(label=old Output) Action(label=style) Stop]))",
    );
    check_body(
        "if (f(x)) then (yes)\n  :a;\n(no) elseif (b\n c) is (maybe) then\n  break\nelse (never)\n  detach\nendif",
        "Activity(Current([If(Choice(branches=[Branch(condition='f(x)' label=yes [Action(label=a)]) \
         Branch(condition='b\\n c' label=maybe incoming_label=no [Break]) Branch(label=never [Detach])]))]))",
    );
    check_body(
        "repeat :a;\n  backward :b;\nrepeat while (more?) is (yes) not (no)\nwhile (c) is (y)\n  (A)\nendwhile (n)",
        "Activity(Current([Repeat(Loop(condition='more?' continue_label=yes exit_label=no [Action(label=a)] \
         backward=Action(label=b))) While(Loop(condition=c continue_label=y exit_label=n [Connector(A)]))]))",
    );
    check_body(
        "switch (k)\ncase (1)\n  fork\n    :a;\n  fork again\n  end merge\ncase (2)\n  partition \"P q\" #red {\n    end",
        "Activity(Current([Switch(subject=k choice=Choice(branches=[Branch(condition=1 \
         [Fork(Parallel(branches=[[Action(label=a)]] merges))]) Branch(condition=2 [Group('P q' [End] \
         unclosed)])] unclosed))]))",
    );
}

#[test]
fn legacy_activities() {
    check_body(
        "(*) --> \"One\" as a\nif \"ok?\" then\n  -->[yes] Two words\nelse\n  -->[no] a\nendif\nTwo --> (*)",
        "Activity(Legacy(nodes=[Node(Start label='(*)') Node(Action label=One) Node(Decision label='ok?') \
         Node(Action label='Two words') Node(Action label=Two) Node(End label='(*)')] arrows=[Arrow(from=0 to=1) \
         Arrow(from=1 to=2) Arrow(from=2 to=3 label=yes) Arrow(from=2 to=1 label=no) Arrow(from=4 to=5)]))",
    );
}

#[test]
fn notes() {
    check_notes(
        "class A\nnote right of A::f(int)\n  x\nend note\nA -- B\nnote on link : y\nnote \"z\" as N\nnote top of B : w\nnote left : v",
        "[Note(target=Member(owner=A member='f(int)')) Note(target=Link()) Note(target=Floating alias=N) Note(target=Elements([B])) Note(target=Previous)]   x|y|z|w|v",
    );
}

#[test]
fn directives_belong_to_the_next_statement_or_member() {
    let source = "'@context A::f\ntitle T\n/' inv: x '/\n'@req R-1\n' plain\n\n'@allow code why\nclass A {\n  '@req R-2\n  x\n}";
    let diagram = parse(source);
    let Body::Class(structure) = &diagram.body else { panic!("not a class diagram") };
    let before = |range| {
        outline(
            source,
            &diagram.directives_before(range).iter().map(|it| &it.argument).collect::<Vec<_>>(),
        )
    };
    assert_eq!(before(structure.entities[0].range), "['R-1' 'code why']");
    assert_eq!(before(structure.entities[0].members[0].range), "['R-2']");
    assert_eq!(diagram.directives_named("context").next().unwrap().argument.text, "A::f");
    assert_eq!((diagram.title.unwrap().as_str(), &source[diagram.comments[0]]), ("T", " inv: x "));
}

#[test]
fn each_bad_line_costs_one_line() {
    let source = "oops here\n[*] --> A\nA --> B label\nstate C D\nB -->\nB --> [*]";
    check_errors(
        source,
        &[
            ("oops here", "this line is not a statement of a state diagram"),
            ("label", "`label` cannot stand here in a transition"),
            ("D", "`D` cannot stand here in a declaration"),
            ("B -->", "the line ends in the middle of a transition"),
        ],
    );
    assert_eq!(outline(source, &parse(source).body).matches("Transition").count(), 2);
}

#[test]
fn an_unclosed_body_ends_with_its_indentation() {
    let source = "class A {\n  x : int\n  y : int\nA -- B\nnote left of A\n  inv: x > 0\nB -- C";
    check_errors(
        source,
        &[
            ("class A {", "this block is never closed"),
            ("note left of A", "this block is never closed"),
        ],
    );
    let diagram = parse(source);
    let Body::Class(structure) = &diagram.body else { panic!("not a class diagram") };
    assert_eq!((structure.entities[0].members.len(), structure.relations.len()), (2, 2));
    assert_eq!(&source[diagram.notes[0].body], "  inv: x > 0");
}

#[test]
fn a_missing_end_is_one_error() {
    check_errors(
        "start\nwhile (a)\nif (b)\n:c;\nendwhile\nstop",
        &[("endwhile", "the `if` above is still open")],
    );
}
