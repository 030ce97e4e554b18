formula-example = Write it as in lme4, such as y ~ x + (1 | group).
formula-too-long = The formula is longer than the limit of { $limit } characters.
formula-unfinished = The formula ends too soon: a term or a closing bracket is missing.
    { formula-example }
formula-package = The formula calls a package's function with ::, which is not allowed.
    Compute its values as columns of the table, and use those columns in the formula.
formula-unreadable = The formula cannot be read from { $rest } onwards.
    Write it as in lme4. Put `backticks` around a name that contains spaces or symbols.
formula-too-deep = The formula chains or nests more than the limit of { $limit } operations.
formula-no-tilde = The formula has no ~. { formula-example }
formula-no-random-term = The formula has no random term. Add one, such as + (1 | group).
formula-too-many-random-terms = The formula has more than the limit of { $limit } random terms.
formula-both-sides = The formula has { $part } on both sides of the ~.
formula-arguments = The formula cannot contain { $part }. { $function }() takes one variable{ $options ->
    [none] .
    *[other] , and constants for { $options }.
    }
formula-dot = The formula cannot use "." for the other columns. Name them one by one.
formula-function = The formula calls { $name }, which is not allowed. The allowed functions are { $names }.
    Compute anything else as a column of the table.
formula-structure = Write a covariance structure as us(x | g), diag(x | g), cs(x | g) or ar1(x | g), with a single |. The last three also take hom = TRUE or hom = FALSE.
formula-misplaced = The formula cannot contain { $part } in that position.
    Put arithmetic inside I(). Add a random term, such as (1 | group), with +.
formula-too-many-terms = The formula expands to more than the limit of { $limit } terms.
formula-minus = lme4 loses the minus sign in { $part }.
    Write the fixed part first, as in y ~ x - 1 + (1 | group).
formula-no-slope = The random term { $term } has no slope. For an intercept alone, write (1 | group).
formula-bad-group = The formula cannot group by { $part }.
    A grouping factor is a column, factor() or interaction(), or several of these joined by : or /.
formula-slope-is-group = The random term { $term } has the same column on both sides.
formula-no-column = { $name } has no column for { $part }.
formula-undefined = { $name }, row { $row }: { $part } is undefined, infinite or too large.
    Change the transformation, or empty the cell to leave the row out.
formula-text = The formula cannot compute with the text { $text }.
formula-labels = The formula computes with { $part }, which contains labels, not numbers: { $levels }.
formula-no-level = { $part } has no level { $level }. Its levels are { $levels }.
formula-relevel = { $part } needs an unordered factor and a level in quotes, such as relevel(factor(dose), ref = "10").
formula-term-twice = The formula has the same random term twice. Remove one of them.
formula-cbind = cbind() must be the whole response, with two parts: cbind(successes, failures).
formula-weight = { $place }: the weight { $value } is not above zero. Empty the cell to leave the row out.
formula-saved-nonlinear = { $name } contains a nonlinear model from nlmer(). Only fits from lmer(), glmer() and glmer.nb() can be audited.
formula-saved-family = { $name } has the family { $family } with the link { $link }, which cannot be audited.
    These families and links can be audited: { $known }.
formula-cannot-compute = { $part } cannot be computed ({ $error }).
    Its degree, knots or breaks must suit the column's values. Change them, or compute it as a column of the table.
formula-interaction-twins = In { $part }, two combinations get the same name, so R would merge them. Join the columns with : instead.
formula-contrasts = The formula cannot contain { $part }. Write C(f, sum) or C(f, contr.sum), without quotes. The contrasts are { $names }.
formula-contrasts-lost = { $part } has no complete row for { $levels }, so R would ignore its contrasts. Remove these levels from the data.
formula-date = In { $name }, the column { $column } contains dates, which could mean numbers or categories.
    Write as.numeric({ $column }) for the days since 1970-01-01, or factor({ $column }) for an effect of each date.
formula-date-order = In the column { $column }, { $cell } could have the day or the month first. Write the dates as year-month-day, such as 2024-03-01.
formula-date-bad = { $place }: { $cell } is not a date like the others. Write the dates as year-month-day, such as 2024-03-01, or empty the cell.
formula-whole = In { $part }, { $option } must be a whole number from 1 to { $most }.
formula-ifelse = The formula cannot contain { $part }. Write ifelse(condition, yes, no), without the arguments' names.
formula-in = The formula cannot contain { $part }. After %in%, list either labels or numbers, as in c("a", "b") or 1:3.
