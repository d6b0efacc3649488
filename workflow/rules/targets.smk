from gazefit.layout import Layout
from gazefit.output.index import write_index


localrules:
    public,
    large,


rule public:
    input:
        plan.reports("public"),


rule large:
    input:
        plan.reports("large"),


onsuccess:
    write_index(Layout(plan.root), {}, 1)


onerror:
    write_index(Layout(plan.root), {}, 1)
