from gazefit.output.index import write_index


rule public:
    input:
        plan.reports("public"),
    localrule: True


rule large:
    input:
        plan.reports("large"),
    localrule: True


onstart:
    plan.begin()


onsuccess:
    write_index(plan.root)


onerror:
    write_index(plan.root)
