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


onstart:
    plan.begin()


onsuccess:
    write_index(plan.root)


onerror:
    write_index(plan.root)
