//! The `%functions`.

use super::machine::{Machine, Run, error};
use super::substitute::Arguments;
use super::value::{Json, Value};
use super::{Include, SourceId};
use crate::diagram::lex::{Cursor, is_word};

const NAMES: &str = "and backslash boolval breakline call_user_func chr darken date dec2hex dirpath dollar eval false \
    feature file_exists filedate filename filename_no_extension function_exists get_all_stdlib get_all_theme \
    get_current_theme get_json_keys get_json_type get_stdlib get_variable_value getenv hex2dec hsl_color intval \
    invoke_procedure is_dark is_light json_add json_key_exists json_merge json_remove json_set left_align lighten \
    load_json lower mod n nand newline nor not now nxor or ord percent random retrieve_procedure reverse_color \
    reverse_hsluv_color right_align set_variable_value size splitstr splitstr_regex str2json string strlen strpos \
    substr tab true upper variable_exists version xargs xor";

/// Whether `text` starts with `%name(`.
pub(super) fn is_call(text: &str) -> bool {
    let mut cursor = Cursor::new(text);
    let name = cursor.eat("%").then(|| cursor.take_while(is_word));
    cursor.peek() == b'(' && NAMES.split(' ').any(|known| Some(known) == name)
}

impl Machine<'_> {
    pub(super) fn builtin(&mut self, name: &str, arguments: &[Value]) -> Run<Value> {
        let bare = &name[1..];
        if !NAMES.split(' ').any(|known| known == bare) {
            return error(format!("there is no function `{name}`"));
        }
        let pure = constant(bare)
            .map(Value::from)
            .or_else(|| logic(bare, arguments))
            .or_else(|| text(bare, arguments));
        if let Some(value) = pure.or_else(|| json(bare, arguments)) {
            return Ok(value);
        }
        let first = arguments.first().map(Value::to_string).unwrap_or_default();
        Ok(match (bare, arguments) {
            ("variable_exists", [_]) => self.variable(&first).is_some().into(),
            ("function_exists", [_]) => {
                (self.macros.contains_key(first.as_str()) || is_call(&(first + "("))).into()
            }
            ("get_variable_value", [_]) => self.variable(&first).cloned().unwrap_or("".into()),
            ("set_variable_value", [_, value]) => {
                self.globals.insert(first.into(), value.clone());
                "".into()
            }
            ("call_user_func" | "invoke_procedure" | "retrieve_procedure", [_, rest @ ..]) => {
                self.nested(|machine| machine.invoke(&first, Arguments::positional(rest)))?
            }
            ("eval", [_]) => self.nested(|machine| machine.evaluate(&first))?,
            ("file_exists", [_]) => {
                matches!(self.resolve(&first, self.line.source), Include::Text { .. }).into()
            }
            ("load_json", [_, rest @ ..]) => self.load_json(&first, rest.first()),
            // The answer depends on the machine that draws the diagram, or is not worked out here.
            _ => {
                self.has_unread = true;
                "".into()
            }
        })
    }

    fn load_json(&mut self, path: &str, default: Option<&Value>) -> Value {
        match self.resolve(path, SourceId::MAIN) {
            Include::Text { text, .. }
                if let Ok(json) = text.trim_start_matches('\u{feff}').parse::<Json>() =>
            {
                return json.into();
            }
            Include::Missing => {}
            _ => self.has_unread = true,
        }
        default.map_or(Json::Object(Default::default()), Value::to_json).into()
    }
}

/// Functions whose value is fixed, or only decorates the picture and so has a stand-in.
fn constant(name: &str) -> Option<&'static str> {
    Some(match name {
        "newline" | "n" => "\\n",
        "breakline" => "\n",
        "left_align" => "\\l",
        "right_align" => "\\r",
        "tab" => "\\t",
        "backslash" => "\\",
        "dollar" => "$",
        "percent" => "%",
        "dirpath" => ".",
        "date" | "filedate" => "date",
        "filename" | "filename_no_extension" => "diagram",
        "darken" | "lighten" | "hsl_color" | "reverse_color" | "reverse_hsluv_color" => "#808080",
        _ => return None,
    })
}

fn logic(name: &str, arguments: &[Value]) -> Option<Value> {
    let true_count = arguments.iter().filter(|value| value.is_true()).count();
    Some(Value::from(match name {
        "true" => true,
        "false" => false,
        "and" => true_count == arguments.len(),
        "nand" => true_count != arguments.len(),
        "or" => true_count > 0,
        "not" | "nor" => true_count == 0,
        "xor" => true_count == 1,
        "nxor" => true_count != 1,
        "boolval" => matches!(arguments.first()?.to_string().to_lowercase().as_str(), "true" | "1"),
        _ => return None,
    }))
}

/// Functions of text and numbers.
fn text(name: &str, arguments: &[Value]) -> Option<Value> {
    let text = |index: usize| arguments.get(index).map(Value::to_string);
    let integer = |index: usize| arguments.get(index)?.to_integer();
    let count = |index: usize| usize::try_from(integer(index)?).ok();
    let length = |text: &str| Value::Integer(text.chars().count() as i64);
    Some(match name {
        "string" => text(0)?.into(),
        "intval" => integer(0)?.into(),
        "upper" => text(0)?.to_uppercase().into(),
        "lower" => text(0)?.to_lowercase().into(),
        "strlen" => length(&text(0)?),
        "strpos" => {
            text(0)?.split_once(&text(1)?).map_or(Value::Integer(-1), |(before, _)| length(before))
        }
        "substr" => text(0)?
            .chars()
            .skip(count(1)?)
            .take(count(2).unwrap_or(usize::MAX))
            .collect::<String>()
            .into(),
        "splitstr" => {
            let separators = text(1)?;
            text(0)?
                .split(|it| separators.contains(it))
                .filter(|part| !part.is_empty())
                .collect::<Json>()
                .into()
        }
        "chr" => char::from_u32(u32::try_from(integer(0)?).ok()?)?.to_string().into(),
        "ord" => i64::from(u32::from(text(0)?.chars().next()?)).into(),
        "dec2hex" => format!("{:x}", integer(0)?).into(),
        "hex2dec" => i64::from_str_radix(&text(0)?, 16).unwrap_or(0).into(),
        "mod" => integer(0)?.checked_rem(integer(1)?)?.into(),
        _ => return None,
    })
}

fn json(name: &str, arguments: &[Value]) -> Option<Value> {
    let mut json = arguments.first()?.to_json();
    match (name, &mut json, &arguments[1..]) {
        ("size", Json::Array(items), _) => return Some(Value::Integer(items.len() as i64)),
        ("size", Json::Object(fields), _) => return Some(Value::Integer(fields.len() as i64)),
        ("size", other, _) => {
            return Some(Value::Integer(other.as_str().map_or(0, |it| it.chars().count()) as i64));
        }
        ("json_key_exists", json, [key]) => {
            return Some(json.get(key.to_string()).is_some().into());
        }
        ("get_json_type", json, _) => return Some(type_name(json).into()),
        ("get_json_keys", json, _) => {
            let objects = json
                .as_array()
                .map_or(std::slice::from_ref(json), Vec::as_slice)
                .iter()
                .filter_map(Json::as_object);
            return Some(
                objects.flat_map(|fields| fields.keys().cloned()).collect::<Json>().into(),
            );
        }
        ("str2json", ..) => {}
        ("json_add", Json::Array(items), [item]) => items.push(item.to_json()),
        ("json_add" | "json_set", Json::Object(fields), [key, value]) => {
            _ = fields.insert(key.to_string(), value.to_json())
        }
        ("json_set", Json::Array(items), [index, item]) => {
            *items.get_mut(usize::try_from(index.to_integer()?).ok()?)? = item.to_json()
        }
        ("json_remove", Json::Object(fields), [key]) => _ = fields.shift_remove(&key.to_string()),
        ("json_remove", Json::Array(items), [index]) => {
            items.remove(
                usize::try_from(index.to_integer()?).ok().filter(|index| *index < items.len())?,
            );
        }
        ("json_merge", Json::Array(items), [more]) => items.append(more.to_json().as_array_mut()?),
        ("json_merge" | "json_set", Json::Object(fields), [more]) => {
            fields.append(more.to_json().as_object_mut()?)
        }
        _ => return None,
    }
    // Reading it back refuses a value that nests too deep to copy safely.
    json.to_string().parse::<Json>().ok().map(Value::from)
}

fn type_name(json: &Json) -> &'static str {
    match json {
        Json::Null => "json",
        Json::Bool(_) => "boolean",
        Json::Number(_) => "number",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    }
}
