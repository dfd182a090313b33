package generators

import (
	"strings"
	"sync"
)

type wordLists struct {
	// english has at least 512 distinct words, so that each word of a passphrase adds 9 bits.
	english                                         []string
	latin                                           []string
	firstNames, lastNames                           []string
	streets, streetKinds, cities, states, countries []string
	companyKinds, jobLevels, jobFields, jobRoles    []string
}

var vocabulary = sync.OnceValue(func() *wordLists {
	return &wordLists{
		english: strings.Fields(`
			acorn actor agent album alley amber angle ankle apple apron arch arena arrow atlas attic award axle bacon
			badge bagel baker bamboo banjo barn basil basin beach beam bean bear bell belt bench berry bike birch bird
			bison blade blaze bloom board boat bolt bone book boot bowl brain brass bread brick bridge brook broom brush
			bucket bugle bunny cabin cable cactus cake camel camp canal candy canoe cape card cargo carpet castle cave
			cedar cello chain chair chalk charm cheek chef cherry chess chest chime cider city clam clay cliff cloak clock
			cloud clover coach coal coast cobra cocoa coin comet coral cork corn couch cove crab crane crate creek crow
			crown crumb cube curry daisy dance dawn deck deer delta denim desk dial diary dice dish dock dome donut door
			dove dragon dream dress drift drum duck dune dusk eagle earth easel echo elbow elder elk elm ember engine
			fable falcon farm fawn feast fence fern ferry field fig film finch fire fish flag flame flask fleet flint
			flock flute foam fog forest forge fork fort fox frame frog frost fruit fudge gale game garden garlic gate gear
			gecko gem ghost giant gift ginger glade glass globe glove goat gold goose gown grain grape grass gravy grove
			guitar gull hall hammer harbor harp hat hawk hazel heart hedge helmet hen herb heron hill hinge hive honey
			hood hook horn horse hotel house hut icon igloo index ink inlet iris iron island ivory ivy jacket jade jam jar
			jazz jeans jelly jet jewel judge juice jungle kayak kelp kettle key king kite kitten kiwi knee knot koala
			label lace ladder lake lamb lamp lance lark lava lawn leaf ledge lemon lens lever light lily lime linen lion
			llama lock lodge loft log lotus lunar lunch lynx magic magnet mango map maple marble marsh mask mast meadow
			medal melon metal mile milk mill mint mirror mist mole moon moose moss moth motor mouse mug mule mural music
			nail napkin navy nectar needle nest net night noble noodle north note novel nut oak oar oasis oat ocean olive
			onion opal opera orange orbit organ otter oven owl oyster paddle page paint palm panda paper park parrot pasta
			path peach peak pear pearl pebble pecan pedal pencil pepper piano pie pier pillow pilot pine pipe pizza plane
			plank plant plate plaza plum pocket poem pond pony pool poppy porch potato prism pump puppy puzzle quail
			quartz queen quest quill quilt rabbit radar radio raft rail rain rake ranch raven reed reef ribbon rice ridge
			ring river road robin robot rock rocket roof root rope rose ruby rug ruler saddle sage sail salad salmon salt
			sand satin sauce scale scarf scout seal seed shade shark sheep shelf shell ship shirt shoe shore silk silver
			skate sky slate sled slope smile smoke snail snow soap sock sofa song soup spade spark spice spider spoon
			spring spruce squid stable stage stamp star steam steel stem stone stool storm stove straw stream sugar summit
			sun swan swing syrup table taco tail tango taxi tea temple tent thorn thread thumb tide tiger tile timber toad
			toast token tomato topaz torch towel tower track trail train tray tree trout truck trunk tuba tulip tuna
			tunnel turtle twig uncle union valley valve vase vault velvet verse vest villa vine viola violin voice voyage
			wafer wagon walnut walrus wand watch water wave whale wheat wheel willow wind window wing winter wizard wolf
			wood wool wren yacht yak yard yarn yeast yoga yolk zebra zinc zone`),
		latin: strings.Fields(`
			lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor incididunt ut labore et dolore
			magna aliqua enim ad minim veniam quis nostrud exercitation ullamco laboris nisi aliquip ex ea commodo
			consequat duis aute irure in reprehenderit voluptate velit esse cillum eu fugiat nulla pariatur excepteur sint
			occaecat cupidatat non proident sunt culpa qui officia deserunt mollit anim id est laborum`),
		firstNames: strings.Fields(`
			Aaron Aisha Alice Amir Anna Ben Bianca Carlos Chloe Daniel Diana Elena Emil Farah Felix Grace Hannah Hugo Ines
			Isaac Jack Julia Kenji Laura Leo Lucy Marco Maya Mei Nadia Noah Olivia Omar Paul Priya Rosa Ruth Samuel Sofia
			Theo Uma Victor Wendy Yusuf Zoe`),
		lastNames: strings.Fields(`
			Adams Ali Baker Bennett Brooks Campbell Carter Chen Clark Costa Davis Diaz Evans Fischer Foster Garcia Gray
			Hall Hughes Ito Jensen Khan Kim Larsen Lopez Martin Meyer Morgan Murphy Nguyen Novak Okafor Patel Perry Reed
			Rossi Sato Silva Singh Turner Walker Ward Young`),
		streets: strings.Fields(`
			Ash Bridge Cedar Chapel Church Elm Forest Garden Harbor Highland Lake Main Maple Market Meadow Mill Oak
			Orchard Park Pine River Spring Station Sunset Willow`),
		streetKinds: strings.Fields(`
			Street Avenue Road Lane Drive Court Boulevard Way`),
		cities: strings.Fields(`
			Arlington Ashland Auburn Bristol Burlington Clayton Clinton Dayton Dover Fairview Franklin Georgetown
			Greenville Hudson Kingston Lakewood Madison Milford Newport Oakland Oxford Riverside Salem Springfield
			Winchester`),
		states: strings.Fields(`
			AZ CA CO FL GA IL MA MI MN NC NJ NY OH OR PA TN TX VA WA WI`),
		countries: []string{
			"Argentina", "Australia", "Brazil", "Canada", "Chile", "Denmark", "Egypt", "Finland", "France", "Germany",
			"Ghana", "India", "Indonesia", "Ireland", "Italy", "Japan", "Kenya", "Mexico", "Netherlands", "New Zealand",
			"Norway", "Poland", "Portugal", "South Africa", "South Korea", "Spain", "Sweden", "United Kingdom",
			"United States", "Vietnam",
		},
		companyKinds: strings.Fields(`
			Group Holdings Industries Labs Logistics Media Partners Studios Systems Works`),
		jobLevels: strings.Fields(`
			Associate Chief Junior Lead Principal Regional Senior`),
		jobFields: strings.Fields(`
			Brand Data Finance Marketing Operations Product Quality Research Sales Security Software`),
		jobRoles: strings.Fields(`
			Analyst Architect Consultant Coordinator Designer Engineer Manager Planner Specialist`),
	}
})
