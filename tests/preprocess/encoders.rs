use foldwise::ndarray::array;
use foldwise::prelude::*;

use crate::common::{assert_error, column};
use crate::support::{labels, names, output, penguins, rows_of};

#[test]
fn an_unseen_category_is_not_mistaken_for_a_known_or_a_rare_one() {
    let (data, new) = (rows_of(vec!["ash", "oak", "oak", "yew"]), vec!["elm", "ash", "oak"]);
    let one_hot = OneHotEncoder::new().min_count(2).fit(&data).unwrap();
    assert_eq!(one_hot.transform(&new).unwrap(), array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]]);
    assert_eq!(OrdinalEncoder::new().fit(&data).unwrap().transform(&new).unwrap(), column([-1.0, 0.0, 1.0]));
}

#[test]
fn fields_picked_before_splitting_do_not_leak_held_out_categories() {
    let all = Columns::new()
        .categorical("tree", |tree: &&str| tree)
        .transform_dataset(&rows_of(vec!["ash", "elm", "oak"]))
        .unwrap();
    let train = all.select(&[0, 2]).unwrap();
    assert_eq!(names(OneHotEncoder::new(), &train), ["tree=ash", "tree=oak"]);
    assert_eq!(OrdinalEncoder::new().fit(&train).unwrap().transform(all.x()).unwrap(), column([0.0, -1.0, 1.0]));
}

#[test]
fn one_hot_columns_are_named_by_field_and_category() {
    assert_eq!(
        names(Pipeline::new(labels()).then(OneHotEncoder::new()), &penguins()),
        ["island=Biscoe", "island=Dream", "island=Torgersen", "sex=None", "sex=Female", "sex=Male"]
    );
}

#[test]
fn many_categories_make_few_columns_by_default() {
    let shops = rows_of((0..120 * 12).map(|row| row % 120).collect::<Vec<_>>());
    assert_eq!(names(OneHotEncoder::new(), &shops).len(), 100);
    let graded = rows_of((1..=150).collect::<Vec<_>>()).with_weights((1..=150).map(f64::from)).unwrap();
    let columns = names(OneHotEncoder::new(), &graded);
    assert_eq!((columns.len(), &columns[0][..], &columns[99][..]), (100, "x0=52", "x0=(rare)"));
}

#[test]
fn of_categories_tied_for_the_last_columns_the_smallest_keep_theirs() {
    let even = rows_of("ddccbbaa".chars().collect::<Vec<_>>());
    assert_eq!(names(OneHotEncoder::new().max_categories(3), &even), ["x0=a", "x0=b", "x0=(rare)"]);
    let data = rows_of("aaabbccd".chars().collect::<Vec<_>>());
    assert_eq!(names(OneHotEncoder::new().max_categories(3), &data), ["x0=a", "x0=b", "x0=(rare)"]);
    assert_eq!(names(OneHotEncoder::new().max_categories(4), &data), ["x0=a", "x0=b", "x0=c", "x0=d"]);
}

#[test]
fn a_one_hot_width_that_cannot_work_is_refused() {
    let data = rows_of((0..40_000).collect::<Vec<_>>());
    let unlimited = OneHotEncoder::new().max_categories(usize::MAX);
    assert_error(unlimited.fit_transform(&data), ErrorKind::TooLarge, &["40000 one-hot columns", "max_categories"]);
    assert_error(OneHotEncoder::new().max_categories(0).fit(&data), ErrorKind::InvalidSetting, &["max_categories"]);
}

#[test]
fn ranks_follow_the_labels_own_order() {
    #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
    enum Size {
        Small,
        Large,
    }
    let sizes = rows_of(vec![Some(Size::Large), None, Some(Size::Small)]);
    assert_eq!(output(OrdinalEncoder::new(), &sizes), column([2.0, 0.0, 1.0]));
    let numbers = rows_of(column([10.0, -0.0, 9.5, 0.0, -3.0, -20.0, f64::NAN, -f64::NAN]));
    assert_eq!(output(OrdinalEncoder::new(), &numbers), column([5.0, 3.0, 4.0, 3.0, 2.0, 1.0, 0.0, 0.0]));
}

#[test]
fn categories_that_print_alike_are_refused() {
    #[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
    struct Hidden(u8);
    impl std::fmt::Debug for Hidden {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("***")
        }
    }
    let field = Columns::new().categorical("code", |code: &Hidden| code);
    assert_error(field.transform(&vec![Hidden(1), Hidden(2)]), ErrorKind::InvalidData, &["field `code`", "***"]);
}

#[test]
fn a_column_name_shows_its_category_as_it_was_written() {
    assert_eq!(names(OneHotEncoder::new(), &rows_of(vec!["12\" pipe", "पुणे"])), ["x0=12\" pipe", "x0=पुणे"]);
}

#[test]
fn categories_of_equal_weight_tie_in_any_row_order() -> Result<()> {
    // Summed as they stand, the weights of 'b' come to one ulp more than those of 'a'.
    let data = Dataset::new("aaabbbc".chars().map(Some).chain([None]).collect::<Vec<_>>(), 0..8)?
        .with_weights([0.3, 0.2, 0.1, 0.1, 0.2, 0.3, 5.0, 0.1])?;
    assert_eq!(names(OneHotEncoder::new().max_categories(3), &data), ["x0=a", "x0=c", "x0=(rare)"]);

    let data = data.select(&[0, 1, 2, 3, 4, 5, 7])?;
    let letter = Columns::new().categorical("letter", |letter: &Option<char>| letter);
    let filled = output(Pipeline::new(letter).then(Imputer::most_frequent()), &data);
    assert_eq!(filled.column(0).unwrap().last(), Some("Some('a')"));
    Ok(())
}

#[test]
fn a_category_is_the_same_in_an_option_or_another_type() -> Result<()> {
    let towns = OrdinalEncoder::new().fit(&rows_of(vec!["Bath", "Ely", "None"]))?;
    assert_eq!(towns.transform(&vec![Some("Ely"), None, Some("None"), Some("York")])?, column([1.0, -1.0, 2.0, -1.0]));

    let codes = OrdinalEncoder::new().fit(&rows_of(vec![None, Some(7u32), Some(12)]))?;
    assert_eq!(codes.transform(&vec!["12", "7"])?, column([2.0, 1.0]));
    assert_eq!(codes.transform(&column([12.0, f64::NAN, 3.0]))?, column([2.0, 0.0, -1.0]));
    assert_error(codes.transform(&vec!["7", "Ely"]), ErrorKind::InvalidData, &["row 1, column 0", "another type"]);
    assert_error(towns.transform(&vec![7]), ErrorKind::InvalidData, &["another type", "\"Bath\""]);
    Ok(())
}

#[test]
fn a_category_is_the_same_whether_or_not_the_compiler_escapes_it() -> Result<()> {
    #[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
    struct Printed(&'static str);
    impl std::fmt::Debug for Printed {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str(self.0)
        }
    }
    let older = OrdinalEncoder::new().fit(&rows_of(vec![Printed(r#""\u{20c1}""#), Printed(r#"(1, "\u{20c1}")"#)]))?;
    let newer = vec![Printed("(1, \"\u{20c1}\")"), Printed("\"\u{20c1}\"")];
    assert_eq!(older.transform(&newer)?, column([1.0, 0.0]));
    Ok(())
}

#[test]
fn an_order_may_list_floats() -> Result<()> {
    let data = Dataset::new(crate::common::column([1.0, 2.5, 30.0]), 0..3)?;
    let (_, ranks) = OrdinalEncoder::new().order([30.0, 1.0, 2.5]).fit_transform(&data)?;
    assert_eq!(ranks.x().column(0).to_vec(), [1.0, 2.0, 0.0]);
    Ok(())
}
