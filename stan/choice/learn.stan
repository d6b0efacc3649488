// The learning rules as a function, for simulations. The likelihood includes them directly,
// which spares it packing every belief into a matrix and out again.
matrix learn(data int rule, matrix belief, data vector reward, data vector noise, matrix rate) {
  int n = rows(belief);
  int first = 1;
  int last = n;
  vector[n] value = belief[ : , 1];
  vector[n] variance = belief[ : , 2];
  vector[n] surprise = belief[ : , 3];
  #include choice/learning_rules.stan
  return append_col(append_col(value, variance), surprise);
}
