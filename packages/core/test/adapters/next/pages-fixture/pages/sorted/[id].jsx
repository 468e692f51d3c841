import { readName } from '../../catalog.js'

export const getStaticPaths = () => ({ paths: ['/sorted/1'], fallback: false })
export const getStaticProps = async ({ params }) => ({ props: { names: ['z', await readName(params.id)] } })
export default ({ names }) => <h1>{names.sort()[0]}</h1>
