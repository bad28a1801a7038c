package reduce

import "strings"

// buildLogs describes compilers' drivers and build systems.
func buildLogs() []progressLog {
	return []progressLog{{
		name: "cargo", programs: strings.Fields("cargo"),
		signs: []string{"Compiling * v#*", "Checking * v#*", "Downloaded * v#*", "Finished *target(s) in *", "Updating * index"},
		noise: []noise{kind("build progress", "Compiling * v#*", "Checking * v#*", "Documenting * v#*", "Fresh * v#*", "Downloaded * v#*",
			"Downloading crates ...", "Downloaded # crate*", "Updating *index", "Blocking waiting for file lock on *",
			"warning: build failed, waiting for other jobs to finish...")},
		failures: []string{"error: *", "error[*", "Caused by:"},
		verdicts: []string{"Finished *target(s) in *"},
	}, {
		name: "go", programs: strings.Fields("go"),
		signs: []string{"go: downloading *"},
		noise: []noise{kind("downloads", "go: downloading * v#*", "go: finding module for package *")},
	}, {
		name: "linker", programs: strings.Fields("cc gcc g++ clang clang++ ld make"),
		signs:    []string{"collect2: error: *", "clang*: error: linker command failed *"},
		failures: []string{"*: undefined reference to *", "*: multiple definition of *", "*ld: cannot find *", "Undefined symbols for *", "ld.lld: error: *"},
	}, {
		name: "cmake", programs: strings.Fields("cmake make ninja"),
		signs: []string{"-- Detecting C*", "-- Configuring *", "[*%] Buil*", "[#/#] Building *", "[#/#] Compiling *", "ninja: *"},
		noise: []noise{
			kind("configure checks", "-- Detecting *", "-- Check for working *", "-- Performing Test *", "-- Looking for *", "-- Check size of *",
				"-- Configuring done*", "-- Generating done*"),
			kind("build progress", "[*%] Building * object *", "[#/#] Building * object *", "[#/#] Compiling * object *", "[*%] Linking *",
				"Scanning dependencies of target *", "Consolidate compiler generated dependencies of target *", "-- Up-to-date: *"),
		},
		failures: []string{"CMake Error*", "FAILED: *", "ninja: error: *"},
		verdicts: []string{"ninja: build stopped: *"},
	}, {
		name: "configure", programs: strings.Fields("configure"),
		signs:    []string{"checking for *... *", "checking whether *... *"},
		noise:    []noise{kind("passed checks", "checking *... yes", "checking *... (cached) yes", "checking *... none needed", "checking *... ok", "config.status: creating *")},
		failures: []string{"configure: error: *"},
	}, {
		name: "maven", programs: strings.Fields("mvn mvnw"),
		signs: []string{"[INFO] Scanning for projects...", "[INFO] BUILD *", "[INFO] --- * ---", "[ERROR] Failed to execute goal *"},
		noise: []noise{
			kind("downloads", "Download* from *: *", "[INFO] Download* from *: *", "Progress (#): *"),
			kind("build progress", "[INFO]", "[INFO] ---*", "[INFO] Scanning for projects...", "[INFO] from *pom.xml", "[INFO] Finished at: *",
				"[INFO] Copying # resource*", "[INFO] skip non existing resourceDirectory *", "[INFO] Using '*' encoding to copy *",
				"[INFO] Changes detected - recompiling *", "[INFO] Recompiling the module because *", "[INFO] Nothing to compile *",
				"[INFO] Compiling # source file*", "[INFO] Deleting *", "[INFO] No sources to compile", "[INFO] Using auto detected provider *"),
		},
		advice: []string{"[ERROR]", "[ERROR] -> [Help #]", "[ERROR] To see the full stack trace *", "[ERROR] Re-run Maven using the -X switch *",
			"[ERROR] For more information about the errors *", "[ERROR] [Help #] http*"},
		failures: []string{"[ERROR] *"},
		verdicts: []string{"[INFO] BUILD *"},
	}, {
		name: "gradle", programs: strings.Fields("gradle gradlew"),
		signs: []string{"> Task :*", "BUILD SUCCESSFUL in *", "BUILD FAILED in *"},
		noise: []noise{kind("build progress", "> Task :*", ":* UP-TO-DATE", ":* NO-SOURCE", "Starting a Gradle Daemon*", "Download http*",
			"To honour the JVM settings for this build *", "Daemon will be stopped at the end of the build*")},
		advice: []string{`\* Try:`, "> Run with --*", "Run with --stacktrace *", "> Get more help at *", `\* Get more help at *`,
			"You can use '--warning-mode all' *", "For more on this, please refer to *"},
		failures: []string{`\* What went wrong:`, "Execution failed for task *", "e: *"},
		verdicts: []string{"BUILD SUCCESSFUL in *", "BUILD FAILED in *", "# actionable task*"},
		headed:   true,
	}, {
		name: "msbuild", programs: strings.Fields("dotnet msbuild"),
		signs: []string{"Determining projects to restore...", "MSBuild version *"},
		noise: []noise{kind("build progress", "Determining projects to restore...", "MSBuild version *", "Restored *proj (in *",
			"All projects are up-to-date for restore.", "# of # projects are up-to-date for restore.")},
		verdicts: []string{"Build succeeded*", "Build FAILED*"},
	}, {
		name: "turbo", programs: strings.Fields("turbo"),
		signs:    []string{"• Packages in scope: *", "Tasks: *# successful, # total"},
		noise:    []noise{kind("task progress", "cache hit, *", "cache miss, executing *", "cache bypass, force executing *", "• Remote caching *", "• turbo #*")},
		failures: []string{"ERROR *", "Failed: *"},
		verdicts: []string{"Tasks: *# successful, # total"},
	}, {
		name: "bundler", programs: strings.Fields("vite webpack tsup next"),
		signs: []string{"vite v#*", "CLI tsup v#*", "webpack #* compiled *", "▲ Next.js #*"},
		noise: []noise{kind("build progress", "transforming...", "transforming (#) *", "rendering chunks*", "computing gzip size*",
			"CLI Using ts*", "CLI tsup v#*", "CLI Target: *", "CLI Cleaning output folder", "ESM Build start", "CJS Build start", "DTS Build start",
			"./* [built] [code generated]", "runtime modules #*", "cacheable modules #*", "orphan modules #*", "modules by path *",
			"Creating an optimized production build*", "Generating static pages *(#/#)*", "Collecting page data*", "Collecting build traces*", "Finalizing page optimization*")},
		advice:   []string{"- Using dynamic import() to code-split *", "- Use build.*Options.output.* to improve chunking*", "- Adjust chunk size limit for this warning *"},
		failures: []string{"ERROR in *", "ERROR[*] in *", "Module not found: *", "error during build:", "Failed to compile*"},
	}, {
		name: "astro", programs: strings.Fields("astro"),
		signs: []string{"[build] # page(s) built in *", "[build] Collecting build info...", "[build] Building * entrypoints..."},
		noise: []noise{kind("build progress", "[content] Sync* content", "[types] Generated #*", "[build] Collecting build info...", "[build] Building * entrypoints...",
			"[build] ✓ Completed in *", "✓ Completed in *", "[build] Rearranging server assets...", "[vite] transforming...", "[vite] rendering chunks...",
			"[vite] computing gzip size...", "[vite] ✓ *", "building client (vite)", "generating static routes")},
	}, {
		name: "docker", programs: strings.Fields("docker podman docker-compose"),
		signs: []string{"*: Pull complete", `\## [internal] load *`, `\## DONE #s`, "Step #/# : *"},
		noise: []noise{
			kind("layer progress", "*: Pulling fs layer", "*: Waiting", "*: Verifying Checksum", "*: Download complete", "*: Pull complete",
				"*: Already exists", `\## sha256:*`, `\## extracting sha256:*`, `\## resolve *`, `\## transferring *`, `\## [internal] load *`,
				`\## DONE #s`, `\## ...`, `\## exporting layers*`, "---> Running in *", "Removing intermediate container *", "---> Removed intermediate container *"),
		},
		failures: []string{"ERROR: *", `\## ERROR*`},
	}}
}

// installLogs describes package managers and transfers.
func installLogs() []progressLog {
	return []progressLog{{
		name: "apt", programs: strings.Fields("apt apt-get dpkg"),
		signs: []string{"Reading package lists...*", "Preparing to unpack *", "Setting up * (*) ...", "Get:# *"},
		noise: []noise{kind("install progress", "Reading package lists...*", "Building dependency tree...*", "Reading state information...*",
			"Get:# *", "Hit:# *", "Need to get *", "Fetched * in *", "Selecting previously unselected package *", "(Reading database ...*",
			"Preparing to unpack *", "Unpacking * (*) ...", "Setting up * (*) ...", "Processing triggers for *", "Preconfiguring packages ...",
			"update-alternatives: using *", "debconf: delaying package configuration*")},
		lists:    []string{"The following additional packages will be installed:", "Suggested packages:", "Recommended packages:"},
		failures: []string{"E: *", "Err:# *", "dpkg: error*", "dpkg: dependency problems *", "The following packages have unmet dependencies:", "Errors were encountered *"},
		verdicts: []string{"# upgraded, # newly installed, *"},
	}, {
		name: "pip", programs: strings.Fields("pip pip3"),
		signs: []string{"Requirement already satisfied: *", "Installing collected packages: *", "Downloading *.whl* (#*)", "Downloading *.tar.gz (#*)", "Using cached * (#*)"},
		noise: []noise{
			kind("requirements already satisfied", "Requirement already satisfied: *"),
			kind("install progress", "Collecting *", "Downloading *B)", "Downloading * bytes)", "Using cached *", "━*", "Obtaining dependency information for *",
				"Installing collected packages: *", "Installing build dependencies*", "Getting requirements to build *", "Preparing *metadata (*",
				"Checking if build backend supports *", "Building wheel* for *", "Building editable for *", "Created wheel for *", "Stored in directory: *",
				"Attempting uninstall: *", "Found existing installation: *", "Uninstalling *:", "Processing *.whl*"),
		},
		advice:   []string{"[notice] A new release of pip *", "[notice] To update, run: *", "WARNING: Running pip as the 'root' user *"},
		failures: []string{"ERROR: *", "error: *", "× *"},
		verdicts: []string{"Successfully installed *"},
		headed:   true,
	}, {
		name: "uv", programs: strings.Fields("uv uvx"),
		signs:    []string{"Resolved # package* in *"},
		noise:    []noise{kind("downloads", "Downloading * (#*iB)", "Downloaded *", "Prepared # package* in *")},
		failures: []string{"error: *", "× *"},
	}, {
		name: "npm", programs: strings.Fields("npm npx"),
		signs:    []string{"npm *", "added # package*", "up to date*", "changed # package*"},
		noise:    []noise{kind("npm notices", "npm http fetch GET 200 *", "npm http cache * (cache hit)", "npm timing *", "# package* looking for funding", "run `npm fund` for details")},
		advice:   []string{"npm error", "npm ERR!", "npm notice", "npm notice New * version of npm available*", "npm notice Changelog: *", "npm notice To update run: *", "npm notice Run npm install -g npm*"},
		failures: []string{"npm error *", "npm ERR! *"},
	}, {
		name: "pnpm", programs: strings.Fields("pnpm"),
		signs:    []string{"Progress: resolved #, *"},
		noise:    []noise{kind("install progress", "Progress: resolved #, *", "++++++++*", "Downloading *: # *B/# *B*")},
		failures: []string{"ERR_PNPM_*"},
	}, {
		name: "yarn", programs: strings.Fields("yarn"),
		signs:    []string{"yarn * v#*", "➤ YN#: *"},
		noise:    []noise{kind("install progress", "[#/#] *...", "➤ YN0000: ┌ *", "➤ YN0000: └ Completed*", "➤ YN0013: *")},
		advice:   []string{"info Visit * for documentation about this command."},
		failures: []string{"error *"},
	}, {
		name: "git-progress", programs: strings.Fields("clone fetch pull push rebase merge init checkout switch"),
		signs: []string{"remote: *", "Enumerating objects: *", "Receiving objects: *", "Unpacking objects: *", "CONFLICT (*", "hint: *", "You are in 'detached HEAD' state*"},
		noise: []noise{kind("git progress", "Enumerating objects: *", "Counting objects: *", "Compressing objects: *", "Writing objects: *", "Receiving objects: *",
			"Unpacking objects: *", "Resolving deltas: *", "Updating files: *", "Delta compression using *", "Total # (delta #)*", "remote:",
			"remote: Enumerating objects: *", "remote: Counting objects: *", "remote: Compressing objects: *", "remote: Resolving deltas: *",
			"remote: Total # (delta #)*", "Rebasing (#/#)")},
		advice: []string{"hint:", "hint: Disable this message with *", "hint: Using '*' as the name for the initial branch*", "hint: is subject to change. *",
			"hint: of your new repositories, *", "hint: *git config --global init.defaultBranch <name>", "hint: Names commonly chosen instead of *",
			"hint: 'development'. The just-created branch *", "hint: *git branch -m <name>",
			"changes and commit them, and you can discard *", "state without impacting any branches *", "If you want to create a new branch to retain *",
			"do so (now or later) by using -c *", "git switch -c <new-branch-name>", "Or undo this operation with:", "git switch -",
			"Turn off this advice by setting config variable *"},
		failures: []string{"CONFLICT (*", "fatal: *", "! [*rejected] *"},
	}, {
		name: "wget", programs: strings.Fields("wget"),
		signs:    []string{"HTTP request sent, awaiting response*", "#K .......... *"},
		noise:    []noise{kind("progress", "#K .*", "#K  *100%*", "Connecting to *... connected.", "Reusing existing connection to *")},
		failures: []string{"#-#-# #:#:# ERROR #: *"},
	}, {
		name: "curl-trace", programs: strings.Fields("curl"),
		signs: []string{"> GET *", "> POST *", "> PUT *", "> HEAD *", "> PATCH *", "> DELETE *"},
		noise: []noise{kind("handshake steps", "{ [# bytes data]", "} [# bytes data]", `\* TLSv# (*), TLS handshake, *`, `\* TLSv# (*), TLS header, *`,
			`\* TLSv# (*), TLS change cipher, *`, `\* h2* [*: *]`, `\* [HTTP/2] [#] [*: *]`)},
	}}
}
