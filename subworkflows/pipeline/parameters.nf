// Nextflow takes any parameter, so a misspelt one would be dropped without a word. False after --help.
def checkParameters(given, schemaFile) {
    def groups = new groovy.json.JsonSlurper().parseText(schemaFile.text)['$defs'].values()
    def rules = groups.collectEntries { group -> group['properties'] }
    if (given.help.toString().toBoolean()) {
        rules.each { name, rule -> log.info("  --${name.padRight(20)} ${rule.description}") }
        return false
    }
    def typed = workflow.commandLine.tokenize(' =').findAll { word -> word.startsWith('--') && !given.gpu_options.contains(word) }
    def faults = typed.findAll { word -> !rules.containsKey(word.drop(2)) }.collect { word -> "${word} is not a parameter" }
    faults += groups.collectMany { group -> group.required ?: [] }.findAll { name -> !given[name] }.collect { name -> "--${name} is required" }
    faults += rules.findAll { name, rule -> given[name] != null && !allows(rule, given[name]) }.collect { name, rule ->
        "--${name} cannot be '${given[name]}' (${rule.description})"
    }
    faults += profileFaults(workflow.profile.tokenize(','), given)
    // An institution's config may set parameters of its own, so only near misses are refused.
    def unused = given.keySet() - rules.keySet()
    faults += rules.keySet().collectMany { name ->
        unused.findAll { other -> other.toLowerCase().replaceAll('[_-]', '') == name.replace('_', '') }.collect { other -> "${other} is spelt ${name}" }
    }
    if (faults) {
        error("${faults.join('\n')}\nSee --help.")
    }
    if (unused) {
        log.warn("svrank does not use these parameters: ${unused.join(', ')}")
    }
    return true
}

// The strict parser as an opt-in, before it became the default.
def earlyStrictParser() {
    return env('NXF_SYNTAX_PARSER') == 'v2' && nextflow.version.matches('<26.04')
}

// The parameters that conf/modules.config turns into ext.args.
def rankingOptions(given) {
    return ['min_size', 'af_key', 'skip_bad_records', 'noncoding', 'alpha', 'source', 'method', 'frequencies_genome', 'max_af', 'keep_failed', 'keep_absent', 'all_genes', 'prior']
        .collect { name -> given[name] }
        .join(' ')
}

def profileFaults(profiles, given) {
    def needs = [awsbatch: ['registry', 'queue', 'aws_cli'], googlebatch: ['registry', 'google_project']]
    def faults = profiles.collectMany { profile ->
        needs.getOrDefault(profile, []).findAll { name -> !given[name] }.collect { name -> "-profile ${profile} needs --${name}" }
    }
    if (earlyStrictParser() && ['queue', 'gpu_queue', 'region', 'aws_cli', 'google_project'].any { name -> given[name] }) {
        faults += 'before Nextflow 26.04 the strict parser drops queues and cloud settings; unset NXF_SYNTAX_PARSER'
    }
    return faults + (profiles.containsAll(['conda', 'gpu']) ? ["-profile conda has no CUDA; use gpu with a container"] : [])
}

// By its text: Nextflow 26 leaves the command line's values as strings.
def allows(rule, value) {
    def text = value.toString()
    if (rule.type == 'boolean') {
        return text in ['true', 'false']
    }
    if (rule.type == 'string') {
        return text != 'true' && (!rule['enum'] || text in rule['enum']) && (!rule.pattern || text ==~ rule.pattern)
    }
    def numeric = rule.type == 'integer' ? text.isInteger() : text.isBigDecimal()
    if (rule.exclusiveMinimum != null) {
        return numeric && text.toBigDecimal() > rule.exclusiveMinimum && text.toBigDecimal() < rule.exclusiveMaximum
    }
    return numeric && text.toBigDecimal() >= rule.minimum && (rule.maximum == null || text.toBigDecimal() <= rule.maximum)
}
