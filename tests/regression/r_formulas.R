# Writes r_formulas.csv: what R makes of chosen and random formulas. Run with Rscript in this
# folder. The copy here is from R 4.5.3.
set.seed(1)
chosen <- c(
  "a*b - b:a", "a + b:a + b - a:b", "a*b*k - k:b:a - b:a", "a:(b + k) - k:a", "a:b + b:a", "a:a",
  "a*b - a:b:a", "(a + b)*(a + b)", "(a + b):(b + a) - a", "(a*b - b:a):k", "a*b - b*a + b",
  "a - a + a", "-a + b", "a + (b - 1)", "a + (0 + b)", "a - (b - 1)", "a - 0", "0 + a + 1",
  "(a - 1)*b", "(a + 1):b", "k*m - m:k", "k*a*m - m:a:k", "k:m + k", "0 + k:m + k", "k:a + a",
  "a*b + k:b:a", "k + k:a", "0 + k + m", "0 + a:k + m"
)
draw <- function(depth) {
  if (depth == 0) return(sample(c("a", "b", "k", "m"), 1))
  sign <- sample(c(" + ", " - ", "*", ":"), 1)
  text <- paste0(draw(depth - 1), sign, draw(sample(depth, 1) - 1))
  if (runif(1) < 0.5) paste0("(", text, ")") else text
}
# R drops both sides of a product if one is empty. gazefit refuses those, so they are left out.
labels <- function(side) attr(terms(as.formula(call("~", side))), "term.labels")
has_empty_side <- function(part) {
  if (!is.call(part)) return(FALSE)
  sides <- as.list(part)[-1]
  product <- as.character(part[[1]]) %in% c("*", ":")
  (product && any(lengths(lapply(sides, labels)) == 0)) || any(sapply(sides, has_empty_side))
}
random <- replicate(100, paste0(draw(3), sample(c("", "", " - 1"), 1)))
random <- Filter(function(text) {
  !has_empty_side(str2lang(text)) && length(labels(str2lang(text)))
}, random)

cells <- expand.grid(k = c("p", "q", "r"), m = c("u", "v"), a = 1:3, b = c(2, 7))
rows <- lapply(unique(c(chosen, random)), function(text) {
  model <- terms(as.formula(paste("~", text)))
  data.frame(
    formula = text,
    terms = paste(c(if (attr(model, "intercept")) "1", attr(model, "term.labels")), collapse = " "),
    columns = if (text %in% chosen) paste(colnames(model.matrix(model, cells)), collapse = " ") else ""
  )
})
write.csv(do.call(rbind, rows), "r_formulas.csv", row.names = FALSE, quote = FALSE)
