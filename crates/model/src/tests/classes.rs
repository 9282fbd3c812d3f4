use itertools::Itertools;

use super::{check, check_diagnostics, wrapped};
use crate::ir::Classes;
use crate::{assumptions, diagrams, scope, testing};

#[test]
fn members_in_both_spellings() {
    check(
        "abstract class Account {
           {static} count : u8 = 0
           id : Integer {readOnly}
           int balance
           nickname : String [0..1]
           limit = 5
           -check(int amount, note : str) : void
           {abstract} covers(amount : Real) : bool {query}
           {async} sync()
         }
         interface Bank <<external>>
         class Money <<dataType>>",
        "Account abstract
           count : Integer in 0..255 static
           id : Integer readOnly
           balance : Integer
           nickname : String [0..1]
           limit : Integer
           check(amount : Integer, note : String) private
           covers(amount : Real) : Boolean abstract query
           sync() async
           init count: 0
           init limit: 5
         Bank Interface external
         Money DataType",
    );
}

#[test]
fn type_spellings() {
    for (written, meaning) in [
        ("long", "Integer"),
        ("int16_t", "Integer in -32768..32767"),
        ("double", "Real"),
        ("const char*", "String"),
        ("std::string", "String"),
        ("LocalDate", "Date"),
        ("Instant", "Instant"),
        ("Optional<A>", "A [0..1]"),
        ("A?", "A [0..1]"),
        ("A | null", "A [0..1]"),
        ("List<Set<A>>", "Sequence(Set(A))"),
        ("Set(Integer)", "Set(Integer)"),
        ("u8[]", "Sequence(Integer) in 0..255"),
        ("int[4]", "Sequence(Integer) [4]"),
        ("A [1..*]", "Set(A) [1..*]"),
        ("A [*] {ordered}", "OrderedSet(A)"),
        ("Tuple(y : int, x : A)", "Tuple(x : A, y : Integer)"),
        ("Socket", "Socket"),
        ("Map<String, A>", "Map<String, A>"),
    ] {
        check(&format!("class A {{\n{{field}} x : {written}\n}}"), &format!("A\nx : {meaning}"));
    }
}

#[test]
fn a_declared_class_takes_over_a_spelling() {
    let text = "class Date\nclass A {\nday : Date\nat : Instant\n}\nA ..> Instant";
    let (db, file) = testing::single(&wrapped(text));
    let classes = scope(&db, file);
    let types =
        classes.class_named("A").unwrap().properties.iter().map(|it| it.declared.ty.class());
    assert_eq!(types.collect_vec(), [classes.class_named("Date").map(|date| date.id), None]);
}

#[test]
fn enum_literals() {
    check(
        "enum Colour {\nred, green\nBLUE(3)\nBLACK = 4\ncode : int\n}\nclass Size <<enumeration>> {\nsmall\n}",
        "Colour Enum\n#red\n#green\n#BLUE\n#BLACK\nSize Enum\n#small",
    );
}

#[test]
fn declarations_in_several_diagrams_are_one_class() {
    check(
        "@startuml\nclass A {\nx : int\nf()\n}\nA -- \"1 b\" B\n@enduml
         @startuml\nclass A {\nx : int\nf()\n}\nA : y : bool\nB -- \"0..1 owner\" A\n@enduml",
        "A\nx : Integer\ny : Boolean\nb : B <-> owner\nf()\nB\nowner : A [0..1] <-> b",
    );
}

#[test]
fn packages_qualify_only_ambiguous_names() {
    let text = "package shop {\nclass Order\nclass Cart\nCart --> Order\n}\npackage army {\nclass Order\n}";
    check(
        text,
        "shop::Order\ncart : Set(Cart) <-> order hidden\nCart\norder : shop::Order <-> cart\narmy::Order",
    );
    let (db, file) = testing::single(&wrapped(text));
    assert_eq!(scope(&db, file).class_named("shop::Cart").unwrap().name, "Cart");
}

#[test]
fn an_override_comes_before_what_it_overrides() {
    check(
        "class Base {\nid : int\n}\nclass Middle extends Base\nclass Leaf implements Named {\nid : int = 3\n}\nBase <|-- Leaf\nLeaf --|> Middle",
        "Base\nid : Integer\nMiddle < Base\nLeaf < Named < Middle < Base\ninit id: 3\nNamed Interface",
    );
}

#[test]
fn an_inheritance_cycle_is_reported_and_broken() {
    check("A <|-- B\nB <|-- A", "Warning inheritance-cycle at `A <|-- B`\nA < B\nB");
    check_diagnostics("'@req R\nclass A extends A", "Error inheritance-cycle at `A`");
}

#[test]
fn a_very_deep_hierarchy_is_refused() {
    let chain = (0..300).map(|index| format!("C{index} <|-- C{}", index + 1)).join("\n");
    check_diagnostics(&chain, "Warning ignored-text at `C256 <|-- C257`");
}

#[test]
fn duplicate_members() {
    check_diagnostics(
        "class A {\nx : int\nx : int\nf(a : int)\nf(a : bool)\nf(a : bool) const\nf(a : int)\n}\nenum E {\nx\nx\n}",
        "Warning duplicate-member at `x`\nWarning duplicate-member at `f`\nWarning duplicate-member at `x`",
    );
    check_diagnostics(
        "'@req R\nclass A {\nx : int\n}\nA : x : bool",
        "Error duplicate-member at `x`",
    );
    check_diagnostics(
        "'@req R\nclass A {\nb : int\n}\nA -- \"b\" B",
        "Error duplicate-member at `b`",
    );
}

#[test]
fn association_ends() {
    check(
        "class Member
         Member \"member 1\" -- \"{ordered} 0 .. 5 +loans\" Loan
         Loan --> Copy
         Member -- Member
         Member ..> Copy",
        "Member
           loans : OrderedSet(Loan) [0..5] <-> member
           member : Set(Member) <-> member2
           member2 : Set(Member) <-> member
         Loan
           member : Member <-> loans
           copy : Copy <-> loan
         Copy
           loan : Set(Loan) <-> copy hidden",
    );
}

#[test]
fn what_is_assumed_is_kept() {
    let text = wrapped("class Book\nShelf *-- \"1..5\" Book");
    let (db, file) = testing::single(&text);
    let found = assumptions(&db, diagrams(&db, file)[0]).iter();
    let found = found
        .map(|it| (&text[it.range], it.role.as_deref(), it.multiplicity.map(|it| it.to_string())));
    assert_eq!(
        found.collect_vec(),
        [("Shelf", Some("shelf"), Some("1".into())), ("1..5", Some("book"), None)]
    );
}

#[test]
fn an_attribute_and_its_line_are_one_property() {
    check(
        "enum Status\nenum Kind\nclass Order {\nitems : List<Item>\nstate : Status\n}
         Order --> \"1..* items\" Item\nOrder --> Status\nOrder --> Kind",
        "Status Enum\nKind Enum
         Order\nitems : Sequence(Item) [1..*] <-> order\nstate : Status\nkind : Kind
         Item\norder : Set(Order) <-> items hidden",
    );
}

#[test]
fn association_classes() {
    check(
        "class Person\nPerson \"* staff\" -- \"* employers\" Company\n(Person, Company) .. Job",
        "Person
           employers : Set(Company) <-> staff derived
           job : Set(Job) <-> staff
           inv job_is_unique_per_employers: job->isUnique(each | each.employers)
           derive employers: job.employers->asSet()
         Company
           staff : Set(Person) <-> employers derived
           job : Set(Job) <-> employers
           derive staff: job.staff->asSet()
         Job
           staff : Person <-> job
           employers : Company <-> job",
    );
}

#[test]
fn qualifiers() {
    check(
        "class Bank\nBank [number : int] \"1\" -- \"0..1\" Account",
        "Bank
           account : Set(Account) <-> bank
           inv account_by_qualifier: account->isUnique(each | each.number)
         Account
           bank : Bank <-> account
           number : Integer",
    );
}

#[test]
fn a_part_has_one_owner_and_no_cycle() {
    check(
        "class Wheel\nCar *-- Wheel\nBike *-- Wheel",
        "Wheel
           car : Car [0..1] <-> wheel
           bike : Bike [0..1] <-> wheel
           inv one_owner: car->size() + bike->size() <= 1
         Car\nwheel : Set(Wheel) <-> car
         Bike\nwheel : Set(Wheel) <-> bike",
    );
    check(
        "Node <|-- Folder\nFolder *-- Node",
        "Node
           folder : Folder [0..1] <-> node
           Folder < Node
           node : Set(Node) <-> folder
           inv no_ownership_cycle: folder->closure(each | each.folder.oclAsSet())->excludes(self)",
    );
    let ring = (0..70).map(|index| format!("C{index} *-- C{}", (index + 1) % 70)).join("\n");
    check_diagnostics(&format!("'@req R\n{ring}"), "Warning ignored-text at `C0`");
}

#[test]
fn files_as_people_save_them() {
    let clean = wrapped("class A {\n\tx : int\n}\nnote right of A\n\tinv: x > 0\nend note");
    let expected = "A\nx : Integer\ninv: x > 0";
    check(&clean, expected);
    check(&format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n")), expected);
}
