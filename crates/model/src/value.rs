//! What follows `=` in a class or an object: OCL, or a date or time as ISO 8601 writes it.

use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{Expression, parse_expression};

use crate::ir::{Expr, Literal, Type};
use crate::{Code, Diagnostic, Sink};

/// `check` takes whatever is OCL.
pub(crate) fn check_value(
    written: &Text,
    ty: &Type,
    sink: &mut Sink,
    check: impl FnOnce(&Expression, &mut Sink) -> Expr,
) -> Expr {
    match read_moment(&written.text, ty) {
        Some(Some(count)) => Expr::literal(Literal::Integer(count.into()), ty.clone()),
        Some(None) => {
            let found = Diagnostic::error(
                Code::TypeMismatch,
                written.range,
                "there is no such day or time",
            );
            sink.report(found.with_help(
                "Write a `Date` as `2024-02-29` and an `Instant` as `2024-02-29T08:30:00Z`.",
            ));
            Expr::ERROR
        }
        None => {
            let parsed = parse_expression(&written.text, written.range.start());
            sink.diagnostics.extend(parsed.errors.iter().map(Diagnostic::from));
            check(&parsed.tree, sink)
        }
    }
}

/// The days or milliseconds since 1970 began, in UTC, of `2024-02-29` or `2024-02-29T08:30:00.250Z`.
/// `None` unless the text has that form, and `Some(None)` if it names no such day or time.
fn read_moment(text: &str, ty: &Type) -> Option<Option<i64>> {
    if !matches!(ty, Type::Date | Type::Instant) {
        return None;
    }
    let text = text.trim_matches(['\'', '"']);
    let (date, time) = text.split_once(['T', ' ']).unwrap_or((text, ""));
    let parts: Vec<u16> = date.split('-').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let &[year @ 1000..=9999, month, day] = &parts[..] else { return None };
    let days = days(year.into(), month.into(), day.into());
    Some(match ty {
        Type::Date => days.filter(|_| time.is_empty()),
        _ => days
            .zip(milliseconds(time.trim_end_matches('Z')))
            .map(|(days, rest)| days * 86_400_000 + rest),
    })
}

fn days(year: i64, month: usize, day: i64) -> Option<i64> {
    let leap_years = |year: i64| year / 4 - year / 100 + year / 400;
    let february = 28 + leap_years(year) - leap_years(year - 1);
    let lengths = [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let month = month.checked_sub(1)?;
    let before = (year - 1970) * 365 + leap_years(year - 1) - leap_years(1969);
    (1..=*lengths.get(month)?)
        .contains(&day)
        .then(|| before + lengths[..month].iter().sum::<i64>() + day - 1)
}

fn milliseconds(time: &str) -> Option<i64> {
    let (clock, fraction) = time.split_once('.').unwrap_or((time, ""));
    let mut fields = clock.split(':').filter(|_| !clock.is_empty());
    let mut seconds = 0;
    for limit in [24, 60, 60] {
        let field = fields.next().map_or(Some(0), |field| field.parse::<u8>().ok())?;
        seconds = seconds * 60 + i64::from(Some(field).filter(|field| *field < limit)?);
    }
    let thousandths =
        format!("{fraction:0<3}").parse::<u16>().ok().filter(|_| fraction.len() <= 3)?;
    fields.next().is_none().then_some(seconds * 1000 + i64::from(thousandths))
}
